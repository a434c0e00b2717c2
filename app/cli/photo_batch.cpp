#include "app/cli/photo_batch.h"

#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/workflows/library_access.h"
#include "core/workflows/sample.h"

namespace ef::cli {

void processPhotos(CommandContext& context, const QStringList& arguments,
                   const std::function<Answer(const QString&)>& getAnswer)
{
    constexpr int batchSize = 64;
    const DirectoryScan scan = listPersonPhotos(arguments, {}, context.getTask());
    const QSet<QString> explicitPaths(arguments.begin(), arguments.end());
    reportSkipped(scan.skipped);
    if (scan.files.empty())
        throw Error(ErrorCode::NoPhotos, QObject::tr("There are no photos in %1.").arg(arguments.join(", ")));
    for (int first = 0; first < getElementCount(scan.files); first += batchSize) {
        std::vector<Answer> answers(std::min(batchSize, getElementCount(scan.files) - first));
        parallelFor(getElementCount(answers), [&](int index) {
            try {
                answers[index] = getAnswer(scan.files[first + index].path);
            } catch (const Error& error) {
                answers[index].error = getErrorMessage(error);
            }
        });
        for (int index = 0; index < getElementCount(answers); ++index) {
            const QString& photo = scan.files[first + index].path;
            answers[index].json["photo"] = photo;
            if (answers[index].error.isEmpty())
                context.print(answers[index].json, photo + ": " + answers[index].text);
            else if (explicitPaths.contains(photo))
                context.printFailure(photo, answers[index].error);
            else
                reportSkipped({{photo, answers[index].error}});
        }
    }
}

Answer createFacesAnswer(const QJsonArray& faces, const QStringList& lines)
{
    const QString text = lines.size() > 1
                             ? formatCount(getElementCount(lines), Noun::Face) + "\n  " + lines.join("\n  ")
                             : lines.value(0, QObject::tr("no face found"));
    return {{{"faces", faces}}, text};
}

ModelCachePtr openModels(const CommandContext& context, const QString& path,
                         const std::function<void(const ModelCache&)>& load)
{
    std::ignore = context.applySettingOverrides({}); // Wrong usage is reported before any other error.
    LibraryPtr library = openLibrary(path, context.getTask(), ImageLoadPolicy::Lazy);
    LibraryHeader header = library->getHeader();
    header.settings = context.applySettingOverrides(header.settings);
    if (header.settings != library->getSettings())
        library = std::make_shared<Library>(header, library->getRecords());
    auto models = std::make_shared<ModelCache>(loadSampleCohort, library, ModelOptions{.file = path});
    load(*models);
    if (models->hasUnsavedModels())
        printDiagnostic(QObject::tr("The library lacked a model, which was fitted in memory. Run train to store it."));
    if (context.hasOption("components"))
        reportComponentLimit(context, models->getEigenspace(context.getTask())->getComponentCount());
    return models;
}

FacePtr loadMainFace(const QString& photo, const Framing& framing, FaceDetails details, const TaskContext& task)
{
    const Faces faces = getValueOrThrow(extractFaces({photo}, framing, task, details)).faces;
    return faces.empty() ? nullptr : faces.front();
}

FacePtr requireMainFace(const QString& photo, const Framing& framing, FaceDetails details, const TaskContext& task)
{
    try {
        if (FacePtr face = loadMainFace(photo, framing, details, task))
            return face;
        throw Error(ErrorCode::NoFace, QObject::tr("no face was found in it"));
    } catch (const Error& error) {
        throw Error(error.getCode(), QString("%1: %2").arg(photo, getErrorMessage(error)));
    }
}

void checkImageOutput(const QString& output, const QStringList& inputs)
{
    for (const QString& input : inputs) {
        if (isSameFile(output, input))
            throw Error(ErrorCode::WouldOverwrite,
                        QObject::tr("The output would replace %1. Choose another name.").arg(input));
    }
    checkImageOutputPath(output);
}

} // namespace ef::cli
