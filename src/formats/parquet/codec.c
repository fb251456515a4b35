#include "formats/parquet/codec.h"

#define ZLIB_CONST
#include <brotli/decode.h>
#include <lz4.h>
#include <snappy-c.h>
#include <zlib.h>
#include <zstd.h>

#include "formats/parquet/cursor.h"
#include "formats/parquet/format.h"

#define ZLIB_OR_GZIP_HEADER 32

static bool unpack_snappy(cm_text packed, char *out, size_t size)
{
    size_t length = size;
    return snappy_uncompress(packed.bytes, packed.length, out, &length) == SNAPPY_OK && length == size;
}

/* A page may hold several gzip members. */
static bool unpack_gzip(cm_text packed, char *out, size_t size)
{
    z_stream stream = {.next_in = (const Bytef *)packed.bytes,
                       .avail_in = (uInt)packed.length,
                       .next_out = (Bytef *)out,
                       .avail_out = (uInt)size};
    if (inflateInit2(&stream, MAX_WBITS + ZLIB_OR_GZIP_HEADER) != Z_OK)
        return false;
    int status;
    while ((status = inflate(&stream, Z_FINISH)) == Z_STREAM_END && stream.avail_in && stream.avail_out)
        inflateReset(&stream);
    inflateEnd(&stream);
    return status == Z_STREAM_END && stream.avail_out == 0;
}

static bool unpack_brotli(cm_text packed, char *out, size_t size)
{
    size_t length = size;
    return BrotliDecoderDecompress(packed.length, (const uint8_t *)packed.bytes, &length, (uint8_t *)out) ==
               BROTLI_DECODER_RESULT_SUCCESS &&
           length == size;
}

static bool unpack_lz4(cm_text packed, char *out, size_t size)
{
    return LZ4_decompress_safe(packed.bytes, out, (int)packed.length, (int)size) == (int)size;
}

static size_t take_big_endian(cm_cursor *cursor)
{
    return __builtin_bswap32((uint32_t)cm_cursor_fixed(cursor, 4));
}

/* Hadoop writes blocks: each has its decoded size, and then pieces that each follow their packed size. */
static bool unpack_hadoop_lz4(cm_text packed, char *out, size_t size)
{
    cm_cursor cursor = cm_cursor_over(packed);
    size_t done = 0;
    while (cm_cursor_left(&cursor)) {
        const size_t end = done + take_big_endian(&cursor);
        while (cm_cursor_expect(&cursor, end <= size) && done < end) {
            cm_text piece = cm_cursor_take(&cursor, take_big_endian(&cursor));
            int length = LZ4_decompress_safe(piece.bytes, out + done, (int)piece.length, (int)(end - done));
            if (length <= 0)
                return false;
            done += (size_t)length;
        }
    }
    return !cursor.failed && done == size;
}

static bool unpack_zstd(cm_codecs *codecs, cm_text packed, char *out, size_t size)
{
    return (codecs->zstd || (codecs->zstd = ZSTD_createDCtx())) &&
           ZSTD_decompressDCtx(codecs->zstd, out, size, packed.bytes, packed.length) == size;
}

bool cm_codec_is_known(int32_t codec)
{
    return codec >= CM_CODEC_NONE && codec <= CM_CODEC_LZ4 && codec != CM_CODEC_LZO;
}

bool cm_codec_unpack(cm_codecs *codecs, int32_t codec, cm_text packed, char *out, size_t size)
{
    /* Writers differ in whether they compress no bytes. */
    if (size == 0)
        return true;
    switch (codec) {
    case CM_CODEC_SNAPPY:
        return unpack_snappy(packed, out, size);
    case CM_CODEC_GZIP:
        return unpack_gzip(packed, out, size);
    case CM_CODEC_BROTLI:
        return unpack_brotli(packed, out, size);
    case CM_CODEC_HADOOP_LZ4: /* under which early versions of Arrow wrote bare LZ4 */
        return unpack_hadoop_lz4(packed, out, size) || unpack_lz4(packed, out, size);
    case CM_CODEC_ZSTD:
        return unpack_zstd(codecs, packed, out, size);
    default:
        return unpack_lz4(packed, out, size);
    }
}

void cm_codecs_free(cm_codecs *codecs)
{
    ZSTD_freeDCtx(codecs->zstd);
    codecs->zstd = NULL;
}
