#pragma once

#include "core/storage/face_reader.h"

// The *.eigenfaces file (docs/file-format.md). Each function is one transaction on a connection of its own, so any
// thread or process may call it. All throw Error, and leave the file as it was when they do or are cancelled.
namespace ef {

LibraryPtr readLibrary(const QString& path, const TaskContext& task = {},
                       ImageLoadPolicy policy = ImageLoadPolicy::Eager);

qint64 readRevision(const QString& path);

enum class OverwritePolicy { Refuse, Replace };

/// Throws Error if `path` holds anything but a library, which may be damaged.
void checkLibraryOutputPath(const QString& path);

/// The file appears whole or not at all, readable by its owner alone.
void createLibrary(const QString& path, const Library& library, OverwritePolicy policy, const TaskContext& task = {});

using EditPlan = std::function<Edit(const Library&)>;

/// Locks the file, reads it again unless `known` is current, and applies the edit planned for what it now holds.
/// Removing faces deletes every stored model too. A file of format 1 is migrated in the same transaction.
Change commitEdit(const QString& path, const LibraryPtr& known, const EditPlan& plan, const TaskContext& task = {});

/// A fitted model, stored as a cache.
struct StoredModel {
    QString kind;
    int faceCount = 0; ///< It covers this many of the library's first faces.
    QByteArray key;    ///< A digest of all that it was fitted from.
    QByteArray data;
};

/// Fails with CacheMiss if it is absent or `isUsable` rejects its `faceCount` and `key`, and with Damaged if it fails
/// its check.
Expected<StoredModel> readModel(const QString& path, const QString& kind,
                                const std::function<bool(const StoredModel&)>& isUsable);

/// Stores the faces' embeddings too. Does nothing if the file has another revision than `library`: the models might
/// hold someone removed since.
void storeModels(const QString& path, const Library& library, const std::vector<StoredModel>& models);

} // namespace ef
