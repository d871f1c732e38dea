/*
 * Fuzzes pam_gazekey.c: the input is all that its client says, after one byte that picks the setting.
 * PAM and the child process are stand-ins. shim.py builds and runs this.
 */
#define fork pretend_fork
#define kill pretend_kill
#define socketpair loaded_socketpair
#define waitpid pretend_waitpid
#include "../../../pam_module/pam_gazekey.c"
#undef socketpair

#include <assert.h>
#include <stdarg.h>
#include <stdint.h>

enum { CONFIRM = 1, SECOND_FACTOR = 2, SILENT = 4, HAS_TOKEN = 8, TYPES = 16, NO_ANSWER = 32, BROKEN = 64,
       RIGHT = 128 };

struct pam_handle { unsigned setting; char *token; const void *passed; int prompts, notes; };
static const char *speech;
static size_t speech_size;

pid_t pretend_fork(void) { return 1 << 30; }
int pretend_kill(pid_t pid, int number) { return (void)pid, (void)number, 0; }
pid_t pretend_waitpid(pid_t pid, int *status, int flags) { return (void)status, flags & WNOHANG ? 0 : pid; }

int loaded_socketpair(int domain, int type, int protocol, int ends[2]) {
    assert(syscall(SYS_socketpair, domain, type, protocol, ends) == 0);
    assert(write(ends[1], speech, speech_size) == (ssize_t)speech_size);
    return 0;
}

int pam_get_user(pam_handle_t *pam, const char **user, const char *prompt) {
    return (void)pam, (void)prompt, *user = "alice", PAM_SUCCESS;
}

int pam_get_item(const pam_handle_t *pam, int type, const void **value) {
    return *value = type == PAM_AUTHTOK ? pam->token : NULL, PAM_SUCCESS;
}

int pam_set_item(pam_handle_t *pam, int type, const void *value) {
    assert(type == PAM_AUTHTOK && !pam->token && strcmp(value, "typed") == 0);
    return pam->token = strdup(value), PAM_SUCCESS;
}

int pam_get_data(const pam_handle_t *pam, const char *name, const void **data) {
    static const int right = PAM_SUCCESS, wrong = PAM_AUTH_ERR;
    const void *verdict = pam->setting & RIGHT ? &right : &wrong;
    return *data = strcmp(name, PASSED) == 0 ? pam->passed : verdict, PAM_SUCCESS;
}

int pam_set_data(pam_handle_t *pam, const char *name, void *data, void (*end)(pam_handle_t *, void *, int)) {
    return (void)name, (void)end, pam->passed = data, PAM_SUCCESS;
}

int pam_prompt(pam_handle_t *pam, int style, char **answer, const char *format, ...) {
    char text[PAM_MAX_MSG_SIZE];
    va_list values;
    va_start(values, format);
    assert(vsnprintf(text, sizeof text, format, values) < (int)sizeof text);
    va_end(values);
    if (style == PAM_TEXT_INFO) return pam->notes++, PAM_SUCCESS;
    pam->prompts++;
    if (pam->setting & BROKEN) return PAM_CONV_ERR;
    if (!(pam->setting & NO_ANSWER)) *answer = strdup(pam->setting & TYPES ? "typed" : "");
    return PAM_SUCCESS;
}

/* The protocol again, written another way: the opening, any notes, and then exactly "match". */
static bool says_match(const char *opening) {
    const char *line = speech, *end = speech + speech_size, *stop;
    for (; (stop = memchr(line, '\n', end - line)); line = stop + 1) {
        const char *word = line == speech ? opening : "info ";
        size_t length = stop - line;
        if (length >= MAX_LINE || memchr(line, '\0', length)) return false;
        if (length < strlen(word) || memcmp(line, word, strlen(word)) != 0)
            return line != speech && length == 5 && memcmp(line, "match", 5) == 0;
    }
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0) return 0;
    unsigned setting = data[0];
    speech = (const char *)data + 1, speech_size = size - 1;
    pam_handle_t pam = {.setting = setting, .token = setting & HAS_TOKEN ? strdup("earlier") : NULL};
    bool second = setting & SECOND_FACTOR;
    const char *arguments[] = {"terminal=/dev/null", setting & CONFIRM ? "confirm" : "", second ? "second_factor" : ""};
    int lowest_free = dup(0);
    close(lowest_free);

    int result = pam_sm_authenticate(&pam, setting & SILENT ? PAM_SILENT : 0, 3, arguments);

    bool asked = !(setting & CONFIRM) && second == !!(setting & HAS_TOKEN) && (!second || setting & RIGHT);
    bool agreed = !(setting & (NO_ANSWER | BROKEN)) && (second || !(setting & TYPES));
    bool unprompted = speech_size > 5 && speech[5] == '\n' && says_match("start");
    assert((result == PAM_SUCCESS) == (asked && (unprompted || (agreed && says_match("prompt ")))));
    assert(result == PAM_SUCCESS || result == PAM_AUTH_ERR || result == PAM_AUTHINFO_UNAVAIL);
    assert(!!pam.passed == (result == PAM_SUCCESS && !second));
    assert(pam.prompts <= 1 && !(setting & SILENT && pam.notes));
    for (int descriptor = lowest_free; descriptor < lowest_free + 2; descriptor++) assert(fcntl(descriptor, F_GETFD) < 0);
    free(pam.token);
    return 0;
}
