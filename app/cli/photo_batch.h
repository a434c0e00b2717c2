#pragma once

#include "app/cli/command_context.h"
#include "core/storage/model_cache.h"

// What the commands that answer for each of many photos share.
namespace ef::cli {

struct Answer {
    QJsonObject json;
    QString text;
    QString error{};
};

/// Answers on all cores, and prints in argument order as it goes. An unreadable file in a directory is no failure.
void processPhotos(CommandContext& context, const QStringList& arguments,
                   const std::function<Answer(const QString&)>& getAnswer);

/// `lines` has one entry for each of `faces`.
Answer createFacesAnswer(const QJsonArray& faces, const QStringList& lines);

/// The library at `path`, with the options' settings for this run alone. `load` requests the models that the command
/// needs. Nothing is written.
ModelCachePtr openModels(const CommandContext& context, const QString& path,
                         const std::function<void(const ModelCache&)>& load);

/// Null if there is none. Throws Error if the photo cannot be read.
FacePtr loadMainFace(const QString& photo, const Framing& framing, FaceDetails details, const TaskContext& task = {});
/// Throws Error, with the photo's name, if there is none.
FacePtr requireMainFace(const QString& photo, const Framing& framing, FaceDetails details, const TaskContext& task);

/// Throws Error if `output` is one of `inputs`, or holds something that saveImage may not replace.
void checkImageOutput(const QString& output, const QStringList& inputs);

} // namespace ef::cli
