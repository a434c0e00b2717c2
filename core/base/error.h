#pragma once

#include <QString>

#include <expected>
#include <stdexcept>

namespace ef {

enum class ErrorCode {
    NotFound,
    PermissionDenied,
    InputOutput, ///< A read or write failed, or the disk is full.
    Busy,
    WouldOverwrite,
    UnsupportedFormat,
    NewerFormat,
    Damaged,
    LimitExceeded,
    OutOfMemory,
    InvalidArgument,
    Usage, ///< Wrong use of the command line.
    NoPhotos,
    NoFace,
    UnknownPerson,
    NotEnoughData,
    FitFailed,
    LibraryChanged, ///< Another program replaced or edited the library meanwhile.
    MissingAsset,
    CacheMiss,
};

/// A failure with a code for programs and a message for the user.
class Error : public std::runtime_error {
public:
    Error(ErrorCode code, const QString& message) : std::runtime_error(message.toStdString()), m_code(code) {}

    [[nodiscard]] ErrorCode getCode() const { return m_code; }

private:
    ErrorCode m_code;
};

/// The result of an operation that fails in ordinary use, such as decoding a user's file.
template <typename Value>
using Expected = std::expected<Value, Error>;

inline std::unexpected<Error> makeFailure(ErrorCode code, const QString& message)
{
    return std::unexpected(Error(code, message));
}

/// For callers that cannot continue without the value. Unlike std::expected::value, it throws the Error itself.
template <typename Value>
Value getValueOrThrow(Expected<Value> result)
{
    if (!result)
        throw Error(result.error());
    return *std::move(result);
}

inline QString getErrorMessage(const std::exception& error)
{
    return QString::fromUtf8(error.what());
}

} // namespace ef
