// The viewer's window and input, through SDL2.
#include "bench/viewer/caption.h"
#include "scenes/base/clock.h"
#include "scenes/base/failure.h"

#define SDL_DISABLE_IMMINTRIN_H
#include <SDL.h>
#include <SDL_test_font.h>
#include <math.h>
#include <string.h>

static const double degrees_per_second = 120, degrees_per_mouse_step = 0.15, shift_boost = 4;
static const double figures_period = 0.25, shortest_frame = 1.0 / 250, longest_step = 0.1;

typedef struct window {
    viewer_state viewer_state;
    SDL_Window *handle;
    SDL_Renderer *painter;
    SDL_Texture *picture;
    bool closing, shows_keys;
    frame_figures figures;
    double figures_due, seconds_drawn; // The second, and frames_drawn, since the last figures.
    uint32_t frames_drawn;
} window;

const char *viewer_missing(void) { return NULL; }

static pt_status fail_sdl(pt_error *err) {
    return fail_with(err, PT_SYSTEM_ERROR, "the viewer's window failed: %s", SDL_GetError());
}

static void press(window *self, SDL_Keycode key) {
    if (key == SDLK_ESCAPE && SDL_GetRelativeMouseMode())
        SDL_SetRelativeMouseMode(SDL_FALSE);
    else if (key == SDLK_ESCAPE || key == SDLK_q)
        self->closing = true;
    else if (key == SDLK_h)
        self->shows_keys = !self->shows_keys;
    else
        viewer_state_press(&self->viewer_state, key);
    self->figures_due = 0;
}

// Flying goes by a key's place, and the rest by its letter. Where a layout makes them meet (Q on
// AZERTY), flying wins.
static bool flies(SDL_Scancode place) {
    return place == SDL_SCANCODE_W || place == SDL_SCANCODE_A || place == SDL_SCANCODE_S ||
           place == SDL_SCANCODE_D || place == SDL_SCANCODE_C;
}

static void handle_event(window *self, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT: self->closing = true; break;
    case SDL_KEYDOWN:
        if (!event->key.repeat && !flies(event->key.keysym.scancode))
            press(self, event->key.keysym.sym);
        break;
    case SDL_MOUSEBUTTONDOWN: SDL_SetRelativeMouseMode(SDL_TRUE); break;
    case SDL_MOUSEWHEEL: self->viewer_state.speed *= pow(1.25, event->wheel.y); break;
    case SDL_MOUSEMOTION:
        if (SDL_GetRelativeMouseMode())
            fly_camera_turn(&self->viewer_state.fly, event->motion.xrel * degrees_per_mouse_step,
                            -event->motion.yrel * degrees_per_mouse_step);
        break;
    default: break;
    }
}

static void fly(viewer_state *self, double seconds) {
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    const double turn = degrees_per_second * seconds;
    const double reach = self->speed * seconds * (SDL_GetModState() & KMOD_SHIFT ? shift_boost : 1);
    fly_camera_turn(&self->fly, turn * (held[SDL_SCANCODE_RIGHT] - held[SDL_SCANCODE_LEFT]),
                    turn * (held[SDL_SCANCODE_UP] - held[SDL_SCANCODE_DOWN]));
    fly_camera_move(&self->fly,
                    (pt_vec3){reach * (held[SDL_SCANCODE_W] - held[SDL_SCANCODE_S]),
                              reach * (held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A]),
                              reach * (held[SDL_SCANCODE_SPACE] - held[SDL_SCANCODE_C])});
}

static bool fit_picture(window *self) {
    int width, height;
    if (SDL_GetRendererOutputSize(self->painter, &width, &height) != 0) return false;
    const pt_size size = {(uint32_t)SDL_max(width, 1), (uint32_t)SDL_max(height, 1)};
    if (size.width == self->figures.size.width && size.height == self->figures.size.height)
        return true;
    if (self->picture) SDL_DestroyTexture(self->picture);
    self->picture =
        SDL_CreateTexture(self->painter, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                          (int)size.width, (int)size.height);
    self->figures.size = size;
    return self->picture;
}

// Counting slows a frame down, so the counters come from one that is drawn again and not timed.
static pt_status refresh_figures(window *self, const pt_target *target, pt_error *err) {
    self->figures.milliseconds = 1000 * self->seconds_drawn / self->frames_drawn;
    self->figures.counters = (pt_counters){0};
    self->seconds_drawn = self->frames_drawn = 0;
    self->figures_due = seconds_now() + figures_period;
    char *title = viewer_state_describe(&self->viewer_state);
    if (title) SDL_SetWindowTitle(self->handle, title);
    free(title);
    return viewer_state_draw(&self->viewer_state, target, &self->figures.counters, err);
}

static pt_status draw_picture(window *self, pt_error *err) {
    void *pixels;
    int pitch;
    if (!fit_picture(self) || SDL_LockTexture(self->picture, NULL, &pixels, &pitch) != 0)
        return fail_sdl(err);
    const pt_target target = {
        .pixels = pixels, .size = self->figures.size, .stride = (size_t)pitch / sizeof(uint32_t)};
    if (self->viewer_state.settings.shading == PT_SHADING_NONE)
        memset(pixels, 0, (size_t)pitch * target.size.height);
    const double start = seconds_now();
    pt_status status = viewer_state_draw(&self->viewer_state, &target, NULL, err);
    self->seconds_drawn += seconds_now() - start;
    self->frames_drawn++;
    if (status == PT_OK && start >= self->figures_due) status = refresh_figures(self, &target, err);
    SDL_UnlockTexture(self->picture);
    SDL_RenderCopyEx(self->painter, self->picture, NULL, NULL, 0, NULL,
                     self->viewer_state.fly.mirrored ? SDL_FLIP_HORIZONTAL : SDL_FLIP_NONE);
    return status;
}

static void draw_caption(const window *self) {
    enum { MARGIN = 2, LINE_HEIGHT = FONT_CHARACTER_SIZE + 2 * MARGIN };
    char *text = caption_text(&self->viewer_state, &self->figures, self->shows_keys), *rest = text;
    for (int y = 0; rest && *rest; y += LINE_HEIGHT) {
        const char *line = strsep(&rest, "\n");
        const SDL_Rect box = {0, y, (int)strlen(line) * FONT_CHARACTER_SIZE + 2 * MARGIN,
                              LINE_HEIGHT};
        SDL_SetRenderDrawColor(self->painter, 0, 0, 0, 160);
        SDL_RenderFillRect(self->painter, &box);
        SDL_SetRenderDrawColor(self->painter, 255, 255, 255, 255);
        SDLTest_DrawString(self->painter, MARGIN, y + MARGIN, line);
    }
    free(text);
}

static pt_status show_preparation(void *context, double done, pt_error *err) {
    (void)err;
    window *self = context;
    char title[128];
    (void)snprintf(title, sizeof title, "preparing %s: %.0f%%",
                   self->viewer_state.settings.variant->name, 100 * done);
    if (strcmp(title, SDL_GetWindowTitle(self->handle)) != 0)
        SDL_SetWindowTitle(self->handle, title);
    SDL_PumpEvents(); // Or the desktop would take the window for hung.
    return PT_OK;
}

// Takes no time unless a key has just chosen a variant such as `pvs`.
static pt_status prepare_variant(window *self, pt_error *err) {
    const viewer_options *options = self->viewer_state.options;
    return pt_prepare_variant(options->renderer, options->source->world,
                              self->viewer_state.settings.variant,
                              &(pt_preparation_progress){show_preparation, self}, NULL, err);
}

static pt_status run(window *self, pt_error *err) {
    for (double last = seconds_now(); !self->closing;) {
        for (SDL_Event event; SDL_PollEvent(&event);) handle_event(self, &event);
        const double now = seconds_now();
        fly(&self->viewer_state, fmin(now - last, longest_step));
        last = now;
        pt_status status = prepare_variant(self, err);
        if (status == PT_OK) status = draw_picture(self, err);
        if (status != PT_OK) return status;
        draw_caption(self);
        SDL_RenderPresent(self->painter);
        SDL_Delay((Uint32)(1000 * fmax(now + shortest_frame - seconds_now(), 0)));
    }
    return PT_OK;
}

static pt_status open_window(window *self, pt_size size, pt_error *err) {
    // Without a display SDL fails, or falls back on drivers that show nothing and cannot be quit.
    const char *driver = SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : NULL;
    if (!driver || strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0)
        return fail_with(err, PT_BAD_ARGUMENT,
                         "the viewer found no display; set DISPLAY, or use `render`");
    if (size.width == 0) size = (pt_size){1280, 720};
    self->handle = SDL_CreateWindow("portalbench", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                    (int)size.width, (int)size.height, SDL_WINDOW_RESIZABLE);
    if (self->handle)
        self->painter = SDL_CreateRenderer(self->handle, -1, SDL_RENDERER_PRESENTVSYNC);
    if (!self->painter) return fail_sdl(err);
    SDL_SetRenderDrawBlendMode(self->painter, SDL_BLENDMODE_BLEND);
    return PT_OK;
}

pt_status viewer_show(const viewer_options *options, pt_error *err) {
    window self = {0};
    pt_status status = viewer_state_begin(&self.viewer_state, options, err);
    if (status == PT_OK) status = open_window(&self, options->size, err);
    if (status == PT_OK) status = run(&self, err);
    SDLTest_CleanupTextDrawing();
    if (self.painter) SDL_DestroyRenderer(self.painter);
    if (self.handle) SDL_DestroyWindow(self.handle);
    SDL_Quit();
    const pt_status ended = viewer_state_end(&self.viewer_state, status == PT_OK ? err : NULL);
    return status == PT_OK ? ended : status;
}
