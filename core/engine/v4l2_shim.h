#pragma once

#include <QByteArray>

// Linking v4l2_shim.cpp replaces the C library's ioctl, through which Qt's V4L2 back end talks to cameras.
// Before 6.7, Qt loops for ever on a device with stepwise sizes or rates, whenever /dev changes and on the GUI thread.
// The shim presents such a range as a list of discrete values. Qt also only logs a failure to stream, so the shim
// records it. Every other request passes through unchanged.
namespace ef {

/// The errno of the calling thread's first failed streaming request since the last call, or 0.
int takeStreamingError();

/// Whether the device at `path` reports a range of frame sizes, as an idle virtual camera does.
bool hasFrameSizeRange(const QByteArray& path);

/// The C library's ioctl. The definition is weak, so that a test program can supply a simulated driver.
int callDriver(int descriptor, unsigned long request, void* argument);

} // namespace ef
