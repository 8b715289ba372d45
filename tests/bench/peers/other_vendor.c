// An EGL driver for glvnd that, like a GPU's, comes before Mesa and takes any display it is
// offered.
#define EGL_NO_X11
#include <glvnd/libeglabi.h>
#include <string.h>

static EGLDisplay take_display(EGLenum platform, void *native, const EGLAttrib *attributes) {
    static char display;
    (void)platform, (void)native, (void)attributes;
    return &display;
}

static EGLBoolean supports_api(EGLenum api) { return api == EGL_OPENGL_API; }
static EGLint last_error(void) { return EGL_SUCCESS; }
static intptr_t refuse(void) { return 0; }
static void *no_dispatch(const char *name) { return (void)name, NULL; }
static void ignore_index(const char *name, int index) { (void)name, (void)index; }

// Every call fails, or finds nothing.
static void *find_function(const char *name) {
    return strcmp(name, "eglGetError") == 0 ? __extension__(void *) last_error
                                            : __extension__(void *) refuse;
}

EGLBoolean __egl_Main(uint32_t version, const __EGLapiExports *exports, __EGLvendorInfo *vendor,
                      __EGLapiImports *imports) {
    (void)version, (void)exports, (void)vendor;
    imports->getPlatformDisplay = take_display;
    imports->getSupportsAPI = supports_api;
    imports->getProcAddress = find_function;
    imports->getDispatchAddress = no_dispatch;
    imports->setDispatchIndex = ignore_index;
    return EGL_TRUE;
}
