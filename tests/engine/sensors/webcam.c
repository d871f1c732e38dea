/*
 * Preloaded, this makes any plain file a V4L2 webcam that offers only the format $FOURCC at 640x480.
 * The file is the driver's buffers. Each frame is the next of the files 0, 1, ... in the working folder,
 * and after the last one the camera is unplugged. Frames are stamped $FPS a second. With $BUSY another
 * program is streaming. The file "dynamic" holds the only control, and each write is added to "written".
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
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
    static long long first;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    first = first ? first : now.tv_sec * 1000000LL + now.tv_nsec / 1000;
    if (getenv("FPS")) {
        long long stamp = first + number * 1000000LL / atoi(getenv("FPS"));
        buffer->timestamp = (struct timeval){stamp / 1000000, stamp % 1000000};
        now = (struct timespec){stamp / 1000000, stamp % 1000000 * 1000};
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &now, NULL);
    }
    return pwrite(device, content, buffer->bytesused, 0) < 0 ? -1 : 0;
}

static int control(struct v4l2_control *control, int is_write) {
    if (is_write) {
        FILE *written = fopen("written", "a");
        fprintf(written, "%s=%d\n", control->id == V4L2_CID_EXPOSURE_AUTO_PRIORITY ? "dynamic" : "other", control->value);
        fclose(written);
    }
    FILE *file = control->id == V4L2_CID_EXPOSURE_AUTO_PRIORITY ? fopen("dynamic", "r+") : NULL;
    if (!file) return errno = EINVAL, -1;
    int done = is_write ? fprintf(file, "%d", control->value) : fscanf(file, "%d", &control->value);
    return fclose(file) || done < 1 ? -1 : 0;
}

int ioctl(int device, unsigned long request, void *argument) {
    struct v4l2_pix_format *format = &((struct v4l2_format *)argument)->fmt.pix;
    struct v4l2_buffer *buffer = argument;
    struct v4l2_fmtdesc *listed = argument;
    int takes_stream = (unsigned)request == (unsigned)VIDIOC_S_FMT || (unsigned)request == (unsigned)VIDIOC_REQBUFS;
    if (takes_stream && getenv("BUSY")) return errno = EBUSY, -1;
    switch ((unsigned)request) {
    case (unsigned)VIDIOC_G_CTRL:
    case (unsigned)VIDIOC_S_CTRL:
        return control(argument, (unsigned)request == (unsigned)VIDIOC_S_CTRL);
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
