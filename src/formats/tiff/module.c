// A module that only links libtiff, so that packaging tools see the need and the program loads it only for
// TIFF.
#include <tiffio.h>

const char* clustcmp_tiff_version(void) { return TIFFGetVersion(); }
