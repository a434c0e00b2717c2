#pragma once

#include "core/face/face.h"

#include <QStringList>

namespace ef {

using FaceId = qint64;

/// Only confirmed faces have a person, and only they train the recognisers.
enum class FaceState { Confirmed, Unnamed, Ignored };

/// As in JSON and in library files.
QString getStateName(FaceState state);

/// The group of an unnamed face.
struct ClusterAssignment {
    static constexpr int none = 0;

    int id = none;
    bool isManual = false; ///< The user decided, so grouping again leaves it as it is.

    bool operator==(const ClusterAssignment&) const = default;
};

/// All that an edit can change about who a face is.
struct FaceLabel {
    QString person{};
    FaceState state = FaceState::Confirmed;
    std::optional<ClusterAssignment> cluster{}; ///< Nothing until the face has been through grouping.
    QStringList rejectedNames{};                ///< Sorted. The people whom the user said this face is not.

    bool operator==(const FaceLabel&) const = default;
};

struct FaceRecord {
    FaceId id = 0; ///< 0 until the record is in a library.
    QString person;
    FacePtr face;
    FaceState state = FaceState::Confirmed;
    std::optional<ClusterAssignment> cluster{};
    QStringList rejectedNames{};

    [[nodiscard]] FaceLabel getLabel() const { return {person, state, cluster, rejectedNames}; }
    void setLabel(const FaceLabel& label)
    {
        std::tie(person, state, cluster, rejectedNames) =
            std::tie(label.person, label.state, label.cluster, label.rejectedNames);
    }
    [[nodiscard]] int getClusterId() const { return cluster ? cluster->id : ClusterAssignment::none; }
};

/// A file that an album scan has read, with or without faces. It is not read again while its size and time hold.
struct ScannedFile {
    QByteArray hash;
    qint64 size = 0;
    qint64 modifiedMs = 0; ///< Since the Unix epoch.

    bool operator==(const ScannedFile&) const = default;
};

/// By absolute path.
using ScannedFiles = QHash<QString, ScannedFile>;

} // namespace ef
