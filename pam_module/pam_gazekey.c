/*
 * pam_gazekey: starts the client and relays between it and the PAM conversation.
 *
 * The client writes lines to its standard output:
 *   prompt TEXT   ask for a password or Enter; after Enter we answer "go\n"
 *   start         the same without a prompt, since a window asks for the key
 *   info TEXT     tell the user
 *   match         the only line that grants access
 *   no-match      an attempt failed
 * Anything else, silence or an exit means that gaze is unavailable. Passwords stay in this process.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#include <security/pam_ext.h>
#include <security/pam_modules.h>

#ifndef GAZEKEY_PYTHON
#define GAZEKEY_PYTHON "/usr/lib/gazekey/bin/python"
#endif

/* The client keeps shorter deadlines of its own; these catch a client that hangs. */
enum { START_MS = 3000, ATTEMPT_MS = 66000, EXIT_MS = 300, MAX_OPTIONS = 16, MAX_LINE = 512 };
static const char PASSED[] = "gazekey-passed";
static const char LEAVE_SCREEN[] = "\x1b[0m\x1b[2J\x1b[H\x1b[?25h\x1b[?1049l";

struct options { const char *python, *terminal; bool confirm, second_factor, after_password; };
struct client { pid_t pid; int socket; };

static long long now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

static const char *item(pam_handle_t *pam, int type) {
    const void *value = NULL;
    return pam_get_item(pam, type, &value) == PAM_SUCCESS && value ? value : "";
}

/* Another module, such as a fingerprint reader's, can succeed after a wrong password. So ask pam_unix. */
static bool password_accepted(pam_handle_t *pam, const struct options *options) {
    const void *verdict = NULL;
    pam_get_data(pam, "unix_setcred_return", &verdict);
    bool right = options->after_password || (verdict && *(const int *)verdict == PAM_SUCCESS);
    return right && *item(pam, PAM_AUTHTOK);
}

/* From polkit 127 on, its helper is a root service. Whoever asks is at the other end of its input. */
static struct ucred requester(pam_handle_t *pam) {
    struct ucred self = {.pid = getpid(), .uid = getuid()}, peer;
    bool helper = self.uid == 0 && strcmp(item(pam, PAM_SERVICE), "polkit-1") == 0;
    return helper && getsockopt(0, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 ? peer : self;
}

/* Runs after fork, perhaps in a threaded program: only async-signal-safe calls. */
static _Noreturn void become_client(int socket, pid_t parent, char *const arguments[]) {
    /* The bus refuses a process whose real and effective uids differ, as under sudo and su. */
    if (geteuid() == 0 && setuid(0) != 0) _exit(1);
    if (prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 || getppid() != parent) _exit(1);
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);

    int high = fcntl(socket, F_DUPFD, 3); /* the caller may have had 0 to 2 closed */
    if (high < 0 || dup2(high, 0) < 0 || dup2(high, 1) < 0) _exit(1);
    if (dup2(open("/dev/null", O_WRONLY), 2) < 0 || chdir("/") != 0) _exit(1);
    if (syscall(SYS_close_range, 3, ~0U, 0) != 0) _exit(1);
    execve(arguments[0], arguments, (char *const[]){NULL});
    _exit(1);
}

static bool start(struct client *client, pam_handle_t *pam, const char *python, bool silent, int argc,
                  const char **argv) {
    char uid[16], pid[16];
    pid_t parent = getpid();
    struct ucred asking = requester(pam);
    snprintf(uid, sizeof uid, "%u", (unsigned)asking.uid);
    snprintf(pid, sizeof pid, "%d", (int)asking.pid);
    const char *arguments[11 + MAX_OPTIONS + 1] = {
        python, "-I", "-m", "gazekey_pam", item(pam, PAM_USER), uid, pid,
        item(pam, PAM_SERVICE), item(pam, PAM_TTY), item(pam, PAM_RHOST), silent ? "silent" : "aloud",
    };
    for (int index = 0; index < argc; index++) arguments[11 + index] = argv[index];

    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return false;
    *client = (struct client){fork(), ends[0]};
    if (client->pid == 0) become_client(ends[1], parent, (char *const *)arguments);
    close(ends[1]);
    if (client->pid < 0) close(ends[0]);
    return client->pid > 0;
}

/* 1 for a byte, 0 once the client has exited, -1 at the deadline. */
static int read_byte(const struct client *client, char *byte, long long deadline) {
    for (long long left; (left = deadline - now_ms()) > 0;) {
        int ready = poll(&(struct pollfd){client->socket, POLLIN, 0}, 1, (int)left);
        if (ready > 0) return recv(client->socket, byte, 1, MSG_DONTWAIT) == 1;
        if (ready < 0 && errno != EINTR) break;
    }
    return -1;
}

static bool read_line(const struct client *client, char line[MAX_LINE], long long deadline) {
    for (int length = 0; length < MAX_LINE && read_byte(client, &line[length], deadline) == 1; length++)
        if (line[length] == '\n') {
            line[length] = '\0';
            return strlen(line) == (size_t)length; /* a NUL would hide the rest from strcmp */
        }
    return false;
}

static void stop(const struct client *client) {
    /* Signal only a child that is still ours: the caller may reap children itself. */
    if (waitpid(client->pid, NULL, WNOHANG) == 0) {
        kill(client->pid, SIGTERM);
        char byte;
        int result;
        for (long long deadline = now_ms() + EXIT_MS; (result = read_byte(client, &byte, deadline)) == 1;) {}
        if (result < 0 || waitpid(client->pid, NULL, WNOHANG) == 0) kill(client->pid, SIGKILL);
        while (waitpid(client->pid, NULL, 0) < 0 && errno == EINTR) {}
    }
    close(client->socket);
}

/* True after a bare Enter. A password is left for the next module, unless one has been accepted already. */
static bool wants_gaze(pam_handle_t *pam, const char *prompt, bool second_factor) {
    char *answer = NULL;
    bool answered = pam_prompt(pam, PAM_PROMPT_ECHO_OFF, &answer, "%s", prompt) == PAM_SUCCESS && answer;
    bool gaze = answered && (second_factor || !*answer);
    if (answered && !gaze) pam_set_item(pam, PAM_AUTHTOK, answer);
    if (answer) explicit_bzero(answer, strlen(answer));
    free(answer);
    return gaze;
}

static int attempt(pam_handle_t *pam, const struct client *client, const char *terminal, bool silent) {
    struct termios before, after;
    int screen = open(terminal, O_WRONLY | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
    bool known = screen >= 0 && tcgetattr(screen, &before) == 0;
    int result = PAM_AUTHINFO_UNAVAIL;
    char line[MAX_LINE];
    long long deadline = now_ms() + ATTEMPT_MS;
    send(client->socket, "go\n", 3, MSG_NOSIGNAL);
    while (read_line(client, line, deadline)) {
        if (strcmp(line, "match") == 0) result = PAM_SUCCESS;
        if (strcmp(line, "no-match") == 0) result = PAM_AUTH_ERR;
        if (strncmp(line, "info ", 5) != 0) break;
        if (!silent) pam_info(pam, "%s", line + 5);
    }
    stop(client);
    /* The client turns Ctrl-Z off while it draws. If it is still off, the client was killed. */
    if (known && tcgetattr(screen, &after) == 0 && after.c_cc[VSUSP] != before.c_cc[VSUSP]) {
        tcsetattr(screen, TCSANOW, &before);
        tcflush(screen, TCIFLUSH);
        dprintf(screen, "%s", LEAVE_SCREEN);
    }
    if (screen >= 0) close(screen);
    /* sudo holds Ctrl-C back until PAM returns, so a password prompt now would be in vain. */
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGINT) == 1 ? PAM_AUTH_ERR : result;
}

static struct options read_options(int argc, const char **argv) {
    struct options options = {GAZEKEY_PYTHON, "/dev/tty", false, false, false};
    for (int index = 0; index < argc; index++) {
        if (strncmp(argv[index], "python=", 7) == 0) options.python = argv[index] + 7;
        if (strncmp(argv[index], "terminal=", 9) == 0) options.terminal = argv[index] + 9;
        if (strcmp(argv[index], "confirm") == 0) options.confirm = true;
        if (strcmp(argv[index], "second_factor") == 0) options.second_factor = true;
        if (strcmp(argv[index], "after_password") == 0) options.after_password = true;
    }
    return options;
}

int pam_sm_authenticate(pam_handle_t *pam, int flags, int argc, const char **argv) {
    struct options options = read_options(argc, argv);
    bool typed = *item(pam, PAM_AUTHTOK), silent = flags & PAM_SILENT;
    const void *passed = NULL;
    if (options.confirm) {
        pam_get_data(pam, PASSED, &passed);
        if (!password_accepted(pam, &options) || passed || geteuid() != 0) return PAM_AUTHINFO_UNAVAIL;
    } else if (pam_set_data(pam, PASSED, NULL, NULL) != PAM_SUCCESS || (typed && !options.second_factor)) {
        return PAM_AUTHINFO_UNAVAIL;
    } else if (options.second_factor && !password_accepted(pam, &options)) {
        if (!silent) pam_info(pam, "gazekey: Gaze is a second factor here, and needs the password first.");
        return PAM_AUTHINFO_UNAVAIL;
    }
    const char *user;
    struct client client;
    if (argc > MAX_OPTIONS || pam_get_user(pam, &user, NULL) != PAM_SUCCESS) return PAM_AUTHINFO_UNAVAIL;
    if (!start(&client, pam, options.python, silent, argc, argv)) return PAM_AUTHINFO_UNAVAIL;

    char line[MAX_LINE];
    bool spoke = read_line(&client, line, now_ms() + START_MS) && !options.confirm;
    if (spoke && strncmp(line, "info ", 5) == 0 && !silent) pam_info(pam, "%s", line + 5);
    bool agreed = spoke && strncmp(line, "prompt ", 7) == 0 && wants_gaze(pam, line + 7, options.second_factor);
    if (!agreed && !(spoke && strcmp(line, "start") == 0)) {
        stop(&client);
        return PAM_AUTHINFO_UNAVAIL;
    }
    int result = attempt(pam, &client, options.terminal, silent);
    if (result != PAM_SUCCESS || options.second_factor) return result;
    return pam_set_data(pam, PASSED, (void *)PASSED, NULL) == PAM_SUCCESS ? PAM_SUCCESS : PAM_AUTHINFO_UNAVAIL;
}

int pam_sm_setcred(pam_handle_t *pam, int flags, int argc, const char **argv) {
    (void)pam, (void)flags, (void)argc, (void)argv;
    return PAM_SUCCESS;
}
