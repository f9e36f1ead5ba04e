"""Prints the red, green and blue at X and Y of a PNG file that has four bytes a pixel."""
import struct
import sys
import zlib


def paeth(left, above, corner):
    return min((left, above, corner), key=lambda value: abs(left + above - corner - value))


def rows(png):
    width, height = struct.unpack(">II", png[16:24])
    packed = zlib.decompressobj().decompress(png[png.index(b"IDAT") + 4:])
    stride, previous = 4 * width + 1, bytes(4 * width + 4)
    for y in range(height):
        row = bytearray(4) + packed[y * stride + 1:(y + 1) * stride]
        for i in range(4, len(row)):
            left, above = row[i - 4], previous[i]
            guesses = (0, left, above, (left + above) // 2, paeth(left, above, previous[i - 4]))
            row[i] = (row[i] + guesses[packed[y * stride]]) % 256
        previous = row
        yield row[4:]


with open(sys.argv[1], "rb") as file:
    x, y = int(sys.argv[2]), int(sys.argv[3])
    print(*list(rows(file.read()))[y][4 * x:4 * x + 3])
