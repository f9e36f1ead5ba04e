// An OpenGL context through EGL, with no surface.
// libepoxy aborts on a library or a function that is missing, so each is looked for before its use.
#include "player/gl/offscreen.h"

#include "base/message.h"

#include <dlfcn.h>
#include <epoxy/egl.h>

enum { MAX_DEVICES = 8 };

struct rp_offscreen {
    EGLDisplay display;
    EGLContext context;
};

static const rp_allocator heap = {0};

// It stays loaded, since libepoxy is about to ask for it.
static bool has_library(const char *name) {
    return dlopen(name, RTLD_LAZY | RTLD_LOCAL) != NULL;
}

static bool has_client_extension(const char *name) {
    return epoxy_has_egl_extension(EGL_NO_DISPLAY, name);
}

// A display is never terminated, since all the contexts of the process share it.
static bool start_on(rp_offscreen *offscreen, EGLDisplay display) {
    static const EGLint wanted[] = {EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                                    EGL_NONE};
    // clang-format off
    static const EGLint version[] = {
        EGL_CONTEXT_MAJOR_VERSION, 3,
        EGL_CONTEXT_MINOR_VERSION, 3,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_NONE};
    // clang-format on
    EGLConfig config;
    EGLint count = 0;
    if (display == EGL_NO_DISPLAY || !eglInitialize(display, NULL, NULL) ||
        !eglBindAPI(EGL_OPENGL_API) || !eglChooseConfig(display, wanted, &config, 1, &count) ||
        !count)
        return false;
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
    if (context == EGL_NO_CONTEXT)
        return false;
    if (!eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        eglDestroyContext(display, context);
        return false;
    }
    *offscreen = (rp_offscreen){display, context};
    return true;
}

static bool start_surfaceless(rp_offscreen *offscreen) {
    return has_client_extension("EGL_MESA_platform_surfaceless") &&
           start_on(offscreen, eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL));
}

static bool start_on_a_device(rp_offscreen *offscreen) {
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!has_client_extension("EGL_EXT_platform_device") ||
        !eglGetProcAddress("eglQueryDevicesEXT") ||
        !eglQueryDevicesEXT(MAX_DEVICES, devices, &count))
        return false;
    for (EGLint i = 0; i < count; i++)
        if (start_on(offscreen,
                     eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL)))
            return true;
    return false;
}

static rp_status start(rp_offscreen *offscreen, rp_error *error) {
    const char *cause = "no EGL driver offers OpenGL 3.3";
    if (!epoxy_has_egl())
        cause = "libEGL.so.1 is missing";
    else if (!has_library("libGL.so.1") && !has_library("libOpenGL.so.0"))
        cause = "libGL.so.1 is missing";
    else if (start_surfaceless(offscreen) || start_on_a_device(offscreen) ||
             start_on(offscreen, eglGetDisplay(EGL_DEFAULT_DISPLAY)))
        return RP_OK;
    return rp_error_set(error, RP_IO_ERROR,
                        "cannot draw without a window: %s; install a graphics driver, such as Mesa "
                        "(libegl1, libgl1 and libgl1-mesa-dri on Debian)",
                        cause);
}

rp_offscreen *rp_offscreen_create(rp_error *error) {
    rp_offscreen *offscreen = rp_allocate(&heap, sizeof *offscreen);
    if (!offscreen)
        rp_error_set(error, RP_OUT_OF_MEMORY, "cannot draw: out of memory");
    else if (start(offscreen, error) == RP_OK)
        return offscreen;
    rp_release(&heap, offscreen, sizeof *offscreen);
    return NULL;
}

void rp_offscreen_destroy(rp_offscreen *offscreen) {
    if (!offscreen)
        return;
    if (eglGetCurrentContext() == offscreen->context)
        eglMakeCurrent(offscreen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(offscreen->display, offscreen->context);
    rp_release(&heap, offscreen, sizeof *offscreen);
}

void rp_offscreen_use(rp_offscreen *offscreen) {
    eglBindAPI(EGL_OPENGL_API);
    eglMakeCurrent(offscreen->display, EGL_NO_SURFACE, EGL_NO_SURFACE, offscreen->context);
}
