/*
 * Preloaded, this makes any plain file a V4L2 webcam that offers only the format $FOURCC at 640x480.
 * The file is the driver's buffers. Each frame is the next of the files 0, 1, ... in the working folder,
 * and after the last one the camera is unplugged.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { WIDTH = 640, HEIGHT = 480, BUFFER_BYTES = 1 << 20 };

static int deliver(int device, struct v4l2_buffer *buffer) {
    static char content[BUFFER_BYTES];
    static int number;
    char name[16];
    snprintf(name, sizeof name, "%d", number++);
    int frame = open(name, O_RDONLY);
    if (frame < 0) return errno = ENODEV, -1;
    buffer->index = 0, buffer->length = BUFFER_BYTES, buffer->bytesused = read(frame, content, BUFFER_BYTES);
    close(frame);
    return pwrite(device, content, buffer->bytesused, 0) < 0 ? -1 : 0;
}

int ioctl(int device, unsigned long request, void *argument) {
    struct v4l2_pix_format *format = &((struct v4l2_format *)argument)->fmt.pix;
    struct v4l2_buffer *buffer = argument;
    struct v4l2_fmtdesc *listed = argument;
    switch ((unsigned)request) {
    case (unsigned)VIDIOC_QUERYCAP:
        ((struct v4l2_capability *)argument)->capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
        return ftruncate(device, 32 * BUFFER_BYTES);
    case (unsigned)VIDIOC_ENUM_FMT:
        if (listed->index > 0 || listed->type != V4L2_BUF_TYPE_VIDEO_CAPTURE) return errno = EINVAL, -1;
        memcpy(&listed->pixelformat, getenv("FOURCC"), 4);
        return 0;
    case (unsigned)VIDIOC_G_FMT:
    case (unsigned)VIDIOC_S_FMT:
        format->width = WIDTH, format->height = HEIGHT, format->sizeimage = BUFFER_BYTES;
        memcpy(&format->pixelformat, getenv("FOURCC"), 4);
        return 0;
    case (unsigned)VIDIOC_QUERYBUF:
        buffer->length = BUFFER_BYTES, buffer->m.offset = buffer->index * BUFFER_BYTES;
        return 0;
    case (unsigned)VIDIOC_DQBUF:
        return deliver(device, buffer);
    }
    return _IOC_TYPE(request) == 'V' ? 0 : syscall(SYS_ioctl, device, request, argument);
}
