#include "tests/scenes/formats/archive_writer.h"

#include "scenes/base/files.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { ZLIB_HEADER = 2, ZLIB_TRAILER = 4, PAK_HEADER = 12, PAK_NAME = 56 };

static void require(bool condition) {
    if (!condition) abort();
}

static void put(FILE *stream, const void *bytes, size_t size) {
    require(fwrite(bytes, 1, size, stream) == size);
}

static void put_number(FILE *stream, uint64_t value, int size) {
    for (int i = 0; i < size; i++) put(stream, &(uint8_t){(uint8_t)(value >> 8 * (i % 8))}, 1);
}

static file_contents contents_of(const archived_file *file) {
    file_contents contents;
    require(!file_read(file->source, SIZE_MAX, &contents, NULL));
    return contents;
}

// The fields that an entry has both before its data and in the directory.
static void put_zip_fields(FILE *stream, const char *name, file_contents file, size_t packed_size) {
    put(stream, "\24\0\0\0\10\0\0\0\41\0", 10); // Version 2.0, Deflate, 1 January 1980.
    put_number(stream, crc32(0, file.bytes, (uInt)file.size), 4);
    put_number(stream, packed_size, 4);
    put_number(stream, file.size, 4);
    put_number(stream, strlen(name), 4);
}

void zip_save(const char *path, const archived_file *files) {
    char *listing;
    size_t listing_size, count = 0;
    FILE *zip = fopen(path, "wb"), *directory = open_memstream(&listing, &listing_size);
    require(zip && directory);
    for (const archived_file *entry = files; entry->name; entry++, count++) {
        const file_contents file = contents_of(entry);
        uLongf size = compressBound(file.size);
        uint8_t *packed = malloc(size);
        require(packed && compress(packed, &size, file.bytes, file.size) == Z_OK);
        size -= ZLIB_HEADER + ZLIB_TRAILER;
        put(directory, "PK\1\2\24\0", 6);
        put_zip_fields(directory, entry->name, file, size);
        put_number(directory, 0, 10);
        put_number(directory, (uint64_t)ftell(zip), 4);
        put(directory, entry->name, strlen(entry->name));
        put(zip, "PK\3\4", 4);
        put_zip_fields(zip, entry->name, file, size);
        put(zip, entry->name, strlen(entry->name));
        put(zip, packed + ZLIB_HEADER, size);
        free(packed);
        free(file.bytes);
    }
    require(fclose(directory) == 0);
    const uint64_t start = (uint64_t)ftell(zip);
    put(zip, listing, listing_size);
    put(zip, "PK\5\6\0\0\0\0", 8);
    put_number(zip, count << 16 | count, 4);
    put_number(zip, listing_size, 4);
    put_number(zip, start, 6);
    require(fclose(zip) == 0);
    free(listing);
}

void pak_save(const char *path, const archived_file *files) {
    size_t count = 0;
    while (files[count].name) count++;
    FILE *pak = fopen(path, "wb");
    require(pak);
    put(pak, "PACK", 4);
    put_number(pak, PAK_HEADER, 4);
    put_number(pak, count * (PAK_NAME + 8), 4);
    size_t offset = PAK_HEADER + count * (PAK_NAME + 8);
    for (size_t i = 0; i < 2 * count; i++) {
        const file_contents file = contents_of(&files[i % count]);
        if (i < count) {
            put(pak, files[i].name, strlen(files[i].name));
            put_number(pak, 0, PAK_NAME - (int)strlen(files[i].name));
            put_number(pak, offset, 4);
            put_number(pak, file.size, 4);
            offset += file.size;
        } else {
            put(pak, file.bytes, file.size);
        }
        free(file.bytes);
    }
    require(fclose(pak) == 0);
}
