#include "bench/peers/llvmpipe/context.h"

#include "scenes/base/failure.h"

#include <EGL/eglext.h>
#include <dlfcn.h>
#include <glob.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A process has one display, whose threads are fixed until it is terminated. It is kept until
// another number is asked for, which spares each scene the loading of Mesa.
static struct { uint32_t contexts, threads_asked; } shared_display;

static pt_status fail_egl(pt_error *err, const char *call) {
    const EGLint code = eglGetError();
    if (code == EGL_BAD_ALLOC) return fail_no_memory(err);
    return fail_with(err, PT_SYSTEM_ERROR,
                     "%s failed with 0x%x; are libegl-mesa0 and libgl1-mesa-dri installed?", call,
                     (unsigned)code);
}

static void configure_mesa(uint32_t thread_count) {
    char threads[16]; // With 0 the caller rasterizes, which beats waking a single thread.
    snprintf(threads, sizeof threads, "%u", thread_count == 1 ? 0 : thread_count);
    setenv("LP_NUM_THREADS", threads, true);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
    setenv("GALLIUM_DRIVER", "llvmpipe", true);
}

// A default display may belong to a GPU's driver, which glvnd asks before Mesa. A device's display
// belongs to the driver that listed the device. NULL if Mesa lists none.
static EGLDisplay find_software_display(void) {
    enum { MAX_DEVICES = 256 };
    const PFNEGLQUERYDEVICESEXTPROC list_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    const PFNEGLQUERYDEVICESTRINGEXTPROC describe =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!list_devices || !describe || !list_devices(MAX_DEVICES, devices, &count)) return NULL;
    for (EGLint i = 0; i < count; i++) {
        const char *extensions = describe(devices[i], EGL_EXTENSIONS);
        if (extensions && strstr(extensions, "EGL_MESA_device_software"))
            return eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
    }
    return NULL;
}

static pt_status create_context(gl_context *context, pt_error *err) {
    static const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                        EGL_NONE};
    if (!eglInitialize(context->display, NULL, NULL)) return fail_egl(err, "eglInitialize");
    if (!eglBindAPI(EGL_OPENGL_API)) return fail_egl(err, "eglBindAPI");
    context->handle =
        eglCreateContext(context->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    return context->handle ? PT_OK : fail_egl(err, "eglCreateContext");
}

// llvmpipe's threads inherit the CPUs of the thread that makes the first context.
static pt_status create_context_on(gl_context *context, const pt_topology *topology,
                                   pt_error *err) {
    if (topology->binding == PT_BIND_NONE) return create_context(context, err);
    cpu_set_t own, workers;
    sched_getaffinity(0, sizeof own, &own);
    CPU_ZERO(&workers);
    for (uint32_t i = 0; i < topology->thread_count; i++)
        CPU_SET(topology->worker_cpus[i], &workers);
    sched_setaffinity(0, sizeof workers, &workers);
    const pt_status status = create_context(context, err);
    sched_setaffinity(0, sizeof own, &own);
    return status;
}

// llvmpipe caps the number silently, but names its threads, as they start.
static uint32_t count_rasterizer_threads(void) {
    glob_t tasks;
    uint32_t count = 0;
    if (glob("/proc/self/task/*/comm", GLOB_NOSORT, NULL, &tasks) != 0) return 0;
    for (size_t i = 0; i < tasks.gl_pathc; i++) {
        char name[16];
        FILE *file = fopen(tasks.gl_pathv[i], "re");
        if (!file) continue;
        count += fgets(name, sizeof name, file) && strncmp(name, "llvmpipe-", 9) == 0;
        fclose(file);
    }
    globfree(&tasks);
    return count;
}

uint32_t gl_thread_count(void) {
    const uint32_t count = count_rasterizer_threads();
    return count > 0 ? count : 1;
}

// eglTerminate would unload the driver, and lose the blocks that its globals hold. The vendor's
// name is a constant inside it.
static void keep_driver_loaded(void) {
    Dl_info driver;
    if (dladdr(glGetString(GL_VENDOR), &driver))
        dlopen(driver.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

pt_status gl_context_open(gl_context *context, const pt_topology *topology, pt_error *err) {
    if (shared_display.contexts > 0 && shared_display.threads_asked != topology->thread_count)
        return fail_with(err, PT_BAD_ARGUMENT, "it cannot have %u and %u threads at the same time",
                         shared_display.threads_asked, topology->thread_count);
    configure_mesa(topology->thread_count);
    context->display = find_software_display();
    if (!context->display)
        return fail_with(err, PT_SYSTEM_ERROR,
                         "EGL lists no software device of Mesa; are libegl-mesa0 and "
                         "libgl1-mesa-dri installed?");
    if (shared_display.threads_asked != topology->thread_count) eglTerminate(context->display);
    shared_display.contexts++;
    shared_display.threads_asked = topology->thread_count;

    pt_status status = create_context_on(context, topology, err);
    if (status == PT_OK) status = gl_context_enter(context, err);
    if (status != PT_OK) return status;
    keep_driver_loaded();
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    if (strncmp(renderer, "llvmpipe", 8) == 0) return PT_OK;
    return fail_with(err, PT_SYSTEM_ERROR, "Mesa's software device is \"%s\", not llvmpipe",
                     renderer);
}

pt_status gl_context_enter(const gl_context *context, pt_error *err) {
    if (eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context->handle))
        return PT_OK;
    return fail_egl(err, "eglMakeCurrent");
}

void gl_context_close(gl_context *context) {
    if (!context->display) return;
    if (context->handle) {
        if (eglGetCurrentContext() == context->handle)
            eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(context->display, context->handle);
    }
    shared_display.contexts--;
    *context = (gl_context){0};
}

pt_status gl_status(pt_error *err) {
    const GLenum code = glGetError();
    if (code == GL_NO_ERROR) return PT_OK;
    if (code == GL_OUT_OF_MEMORY) return fail_no_memory(err);
    return fail_with(err, PT_SYSTEM_ERROR, "OpenGL failed with 0x%x", code);
}
