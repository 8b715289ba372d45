#include "scenes/base/files.h"
#include "scenes/base/png.h"
#include "scenes/base/random.h"
#include "tests/scratch.h"

#include <fcntl.h>
#include <png.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static pt_error err;

static void assert_holds(const char *path, const char *expected) {
    char *text = scratch_read(path);
    assert_string_equal(text, expected);
    free(text);
}

static void reading_stops_at_the_limit(void **state) {
    (void)state;
    file_contents file;
    scratch_write("five", "12345");
    assert_refused(file_read("five", 4, &file, &err), &err, "five: larger than the limit of 4");
    assert_refused(file_read("/dev/zero", 1 << 20, &file, &err), &err, "limit of 1 MiB");
    assert_refused(file_read("absent", 5, &file, &err), &err, "absent: ");
    assert_refused(file_read(".", 5, &file, &err), &err, ".: ");
    assert_succeeded(file_read("five", 5, &file, &err), &err);
    assert_int_equal(file.size, 5);
    free(file.bytes);
}

static void text_comes_out_as_utf8_without_a_mark(void **state) {
    (void)state;
    const char *const forms[] = {"\xef\xbb\xbfx\xc3\xa9", "\xff\xfex\0\xe9\0", "\xfe\xff\0x\0\xe9"};
    file_contents file;
    for (size_t i = 0; i < 3; i++) {
        assert_succeeded(file_write("text", forms[i], 6, &err), &err);
        assert_succeeded(file_read_text("text", 6, &file, &err), &err);
        assert_string_equal((char *)file.bytes, "x\xc3\xa9");
        assert_int_equal(file.size, 3);
        free(file.bytes);
    }
    assert_succeeded(file_write("text", "x\0y\0", 4, &err), &err);
    assert_refused(file_read_text("text", 6, &file, &err), &err, "text: holds a zero byte");
}

static void a_failed_write_leaves_the_old_file_and_nothing_else(void **state) {
    (void)state;
    scratch_write("kept", "old");
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    static const char large[100000];
    for (size_t size = 200; size <= sizeof large; size *= 500) { // Buffered, and not.
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, before.rlim_max}), 0);
        const pt_status status = file_write("kept", large, size, &err);
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
        assert_int_equal(status, PT_SYSTEM_ERROR);
        assert_non_null(strstr(err.message, "kept: File too large"));
        assert_holds("kept", "old");
        assert_int_equal(scratch_count_entries("."), 1);
    }
    assert_refused(file_write("absent/file", "", 0, &err), &err, "absent/file: ");
}

static void replacing_keeps_links_and_permissions(void **state) {
    (void)state;
    scratch_write("real/file", "old");
    assert_int_equal(chmod("real/file", 0600), 0);
    assert_int_equal(symlink("real/file", "link"), 0);
    scratch_write("link", "new");
    assert_holds("real/file", "new");
    struct stat facts;
    assert_int_equal(stat("real/file", &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0600);
    assert_refused(folder_create("real/file/below", &err), &err, "real/file/below: ");
}

static void a_redirected_descriptor_is_added_to(void **state) {
    (void)state;
    scratch_write("log", "old ");
    const int log = open("log", O_WRONLY | O_APPEND);
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", log);
    assert_succeeded(file_write(path, "new", 3, &err), &err);
    close(log);
    assert_holds("log", "old new");
}

static void assert_found(const char *beside, const char *name, const char *expected) {
    char *found;
    assert_succeeded(file_find_beside(beside, name, &found, &err), &err);
    assert_string_equal(found, expected);
    free(found);
}

static void files_are_found_where_doom_ports_look(void **state) {
    (void)state;
    const char *const files[] = {"a.wad", "dir/a.wad", "dir/b.wad", "one/b.wad", "two/C.WAD"};
    for (size_t i = 0; i < 5; i++) scratch_write(files[i], "");
    setenv("DOOMWADDIR", "dir", 1);
    setenv("DOOMWADPATH", "absent::one:two", 1);
    assert_found(NULL, "a.wad", "a.wad");
    assert_found(NULL, "b.wad", "dir/b.wad");
    assert_found(NULL, "c.wad", "two/C.WAD");
    assert_found("one/my.set", "b.wad", "one/b.wad");
    assert_found("one/my.set", "a.wad", "dir/a.wad");
    char *found;
    assert_refused(file_find("d.wad", &found, &err), &err, "DOOMWADPATH");
    assert_refused(file_find("./b.wad", &found, &err), &err, "./b.wad: ");
}

static void png_keeps_every_bit(void **state) {
    (void)state;
    enum { WIDTH = 37, HEIGHT = 5, STRIDE = 40 };
    uint32_t pixels[STRIDE * HEIGHT];
    random_source random = random_seeded(1);
    for (int is_opaque = 0; is_opaque < 2; is_opaque++) {
        for (size_t i = 0; i < STRIDE * HEIGHT; i++)
            pixels[i] = (uint32_t)random_next(&random) | (is_opaque ? 0xff000000 : 0);
        assert_succeeded(image_write_png("a.png", pixels, (pt_size){WIDTH, HEIGHT}, STRIDE, &err),
                         &err);
        image back;
        assert_succeeded(image_read("a.png", WIDTH, &back, &err), &err);
        assert_true(back.width == WIDTH && back.height == HEIGHT);
        for (size_t y = 0; y < HEIGHT; y++)
            assert_memory_equal(back.pixels + y * WIDTH, pixels + y * STRIDE, WIDTH * 4);
        free(back.pixels);
        assert_refused(image_read("a.png", WIDTH - 1, &back, &err), &err,
                       "a.png: the image is 37x5");
    }
}

static void assert_decodes(uint32_t format, const void *pixel, const void *palette,
                           uint32_t expected) {
    png_image header = {.version = PNG_IMAGE_VERSION,
                        .width = 1,
                        .height = 1,
                        .format = format,
                        .colormap_entries = palette ? 2 : 0};
    assert_true(png_image_write_to_file(&header, "a.png", 0, pixel, 0, palette));
    image back;
    assert_succeeded(image_read("a.png", 1, &back, &err), &err);
    assert_int_equal(back.pixels[0], expected);
    free(back.pixels);
}

static void png_of_any_colour_type_is_read(void **state) {
    (void)state;
    const uint8_t bytes[] = {0x10, 0x20, 0x30, 0x40, 0x50, 0x60, 0x70, 0x80};
    assert_decodes(PNG_FORMAT_GRAY, bytes, NULL, 0xff101010);
    assert_decodes(PNG_FORMAT_GA, bytes, NULL, 0x20101010);
    assert_decodes(PNG_FORMAT_RGB, bytes, NULL, 0xff102030);
    assert_decodes(PNG_FORMAT_RGBA_COLORMAP, &(uint8_t){1}, bytes, 0x80506070);
    assert_decodes(PNG_FORMAT_LINEAR_RGB, (uint16_t[]){0x1111, 0x2222, 0x3333}, NULL, 0xff112233);
}

static void a_damaged_png_is_refused(void **state) {
    (void)state;
    const uint32_t pixels[16] = {1, 2, 3};
    uint8_t *bytes;
    size_t size;
    image back;
    assert_succeeded(image_encode_png(pixels, (pt_size){4, 4}, 0, &bytes, &size, &err), &err);
    for (size_t cut = 0; cut < size; cut++) {
        assert_refused(image_decode_png(bytes, cut, 4, &back, &err), &err,
                       cut < 8 ? "not a PNG" : "cut short");
        assert_null(back.pixels);
    }
    bytes[size - 14] ^= 1;
    assert_refused(image_decode_png(bytes, size, 4, &back, &err), &err, "damaged PNG");
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(reading_stops_at_the_limit),
        scratch_test(text_comes_out_as_utf8_without_a_mark),
        scratch_test(a_failed_write_leaves_the_old_file_and_nothing_else),
        scratch_test(replacing_keeps_links_and_permissions),
        scratch_test(a_redirected_descriptor_is_added_to),
        scratch_test(files_are_found_where_doom_ports_look),
        scratch_test(png_keeps_every_bit),
        scratch_test(png_of_any_colour_type_is_read),
        cmocka_unit_test(a_damaged_png_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
