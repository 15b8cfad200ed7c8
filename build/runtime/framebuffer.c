/* Takes the place of SDL's framebuffer for Emscripten, which copies the whole screen for any change.
 *
 * This one copies only the rectangles that are updated. Its pixels are XRGB, like a desktop's and
 * like those of rendered text, so that pygame can use its fast blending. */

#include "../../SDL_internal.h"

#include "SDL_emscriptenvideo.h"

/* Pixels on their way to the canvas, as RGBA. Room for the whole screen. */
static Uint32 *outgoing;

void Emscripten_DestroyWindowFramebuffer(_THIS, SDL_Window *window)
{
    SDL_WindowData *data = window->driverdata;
    SDL_FreeSurface(data->surface);
    SDL_free(outgoing);
    data->surface = NULL;
    outgoing = NULL;
}

int Emscripten_CreateWindowFramebuffer(_THIS, SDL_Window *window, Uint32 *format, void **pixels,
                                       int *pitch)
{
    SDL_WindowData *data = window->driverdata;
    int width, height;
    Emscripten_DestroyWindowFramebuffer(_this, window);
    SDL_GetWindowSize(window, &width, &height);
    *format = SDL_PIXELFORMAT_XRGB8888;
    data->surface = SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, *format);
    outgoing = SDL_malloc(sizeof *outgoing * width * height);
    if (!data->surface || !outgoing) {
        return SDL_OutOfMemory();
    }
    *pixels = data->surface->pixels;
    *pitch = data->surface->pitch;
    return 0;
}

static void convert_row(const Uint32 *restrict from, Uint32 *restrict to, int width)
{
    for (int x = 0; x < width; x++) {
        to[x] = 0xff000000 | (from[x] & 0xff) << 16 | (from[x] & 0xff00) | (from[x] >> 16 & 0xff);
    }
}

int Emscripten_UpdateWindowFramebuffer(_THIS, SDL_Window *window, const SDL_Rect *rects, int count)
{
    SDL_Surface *surface = ((SDL_WindowData *)window->driverdata)->surface;
    if (!surface) {
        return SDL_SetError("The window has no framebuffer");
    }
    const SDL_Rect screen = { 0, 0, surface->w, surface->h };
    for (int i = 0; i < count; i++) {
        SDL_Rect part;
        if (!SDL_IntersectRect(&rects[i], &screen, &part)) {
            continue;
        }
        for (int y = 0; y < part.h; y++) {
            const Uint32 *row = (Uint32 *)((Uint8 *)surface->pixels + (part.y + y) * surface->pitch);
            convert_row(row + part.x, outgoing + y * part.w, part.w);
        }
        EM_ASM({
            const bytes = new Uint8ClampedArray(HEAPU8.buffer, $0 >>> 0, 4 * $3 * $4);
            Module["canvas"].getContext("2d").putImageData(new ImageData(bytes, $3, $4), $1, $2);
        }, outgoing, part.x, part.y, part.w, part.h);
    }
    return 0;
}
