#include "app/cli/commands.h"
#include "app/cli/photo_batch.h"
#include "core/base/parallel.h"
#include "core/workflows/identify.h"
#include "core/workflows/sample.h"
#include "core/workflows/verification.h"

namespace ef::cli {

namespace {

QJsonObject encodeIdentification(const Identification& face)
{
    QJsonArray candidates;
    for (const Candidate& candidate : face.candidates)
        candidates << QJsonObject{
            {"name", candidate.name}, {"score", candidate.score}, {"closest_photo", candidate.closest->source}};
    return {{"box", encodeBox(face.face->detection.box)},
            {"verdict", getVerdictName(face.verdict)},
            {"name", face.verdict == Verdict::Known ? QJsonValue(face.getName()) : QJsonValue()},
            {"suggestion", face.isProbable ? QJsonValue(face.getSuggestion()) : QJsonValue()},
            {"turned_away", face.isTurnedAway},
            {"candidates", candidates},
            {"components", face.componentCount},
            {"method", face.method->name},
            {"confidence", face.confidence},
            {"margin", face.margin},
            {"distance_from_face_space", face.distanceFromSpace},
            {"in_library", !face.enrolledName.isEmpty()}};
}

QString formatFace(const Identification& face)
{
    QStringList details{face.method->name, formatBox(face.face->detection.box)};
    if (face.verdict == Verdict::Known)
        details.prepend(QObject::tr("%1 sure").arg(formatConfidence(face.confidence)));
    else if (face.verdict == Verdict::Unknown && !face.isProbable && usesEigenspace(face.method) &&
             !face.candidates.empty())
        details.prepend(QObject::tr("nearest: %1").arg(face.candidates.front().name));
    if (!face.enrolledName.isEmpty())
        details << QObject::tr("this very photo is in the library");
    return QString("%1 (%2)").arg(face.getDisplayLabel(), details.join(", "));
}

Answer createVerificationAnswer(const Verification& result)
{
    const std::array verdicts{QObject::tr("no"), QObject::tr("cannot tell"), QObject::tr("yes")};
    QJsonObject json{{"match", result.isMatch()},
                     {"uncertain", result.decision == MatchDecision::Uncertain},
                     {"score", result.margin},
                     {"confidence", result.confidence},
                     {"method", result.method->name}};
    QString details = QObject::tr("margin %1").arg(result.margin, 0, 'f', 2);
    if (const auto& measured = result.weightDistance) {
        json["distance"] = measured->distance;
        json["threshold"] = measured->threshold;
        json["components"] = measured->componentCount;
        details = QObject::tr("distance %1 at K = %2, threshold %3")
                      .arg(measured->distance)
                      .arg(measured->componentCount)
                      .arg(measured->threshold);
    }
    return {json,
            QString("%1 (%2, %3)").arg(verdicts[std::to_underlying(result.decision)], details, result.method->name)};
}

VerifyOptions parseVerifyOptions(const CommandContext& context, const Library& library)
{
    const VerifyOptions options{library.getSettings().method, context.getThresholdOption("threshold")};
    if (options.distanceThreshold && options.method != getBaselineMethod())
        throw Error(ErrorCode::Usage, QObject::tr("--threshold needs --method %1.").arg(getBaselineMethod()->name));
    return options;
}

FaceDetails getLibraryProbeDetails(const Library& library)
{
    return getProbeDetails(library.getSettings().method, getRegionPolicy(library.getSettings().pixels));
}

} // namespace

void runIdentify(CommandContext& context)
{
    const IdentifyOptions options{context.hasOption("always-name"), context.getThresholdOption("face-threshold")};
    const auto models = openModels(context, context.getArgument(0), [&](const ModelCache& opened) {
        // Reading the recogniser and the eigenspace at once shortens the start.
        parallelFor(2, [&](int index) {
            if (index == 0)
                opened.prepare(context.getTask());
            else if (!opened.getLibrary().isEmpty())
                std::ignore = opened.getRecogniser(opened.getLibrary().getSettings().method, context.getTask());
        });
    });
    const Library& library = models->getLibrary();
    if (options.faceThreshold && !usesEigenspace(library.getSettings().method))
        throw Error(
            ErrorCode::Usage,
            QObject::tr("--face-threshold does not apply to the %1 method.").arg(library.getSettings().method->name));
    processPhotos(context, context.getArgumentsFrom(1), [&](const QString& photo) {
        const Settings& settings = library.getSettings();
        const std::vector<Identification> faces = getValueOrThrow(
            identifyPhoto(*models, {photo}, settings.method, getRegionPolicy(settings.pixels), options));
        QJsonArray json;
        QStringList lines;
        for (const Identification& face : faces) {
            json << encodeIdentification(face);
            lines << formatFace(face);
        }
        return createFacesAnswer(json, lines);
    });
}

void runVerify(CommandContext& context)
{
    VerifyOptions options;
    const auto models = openModels(context, context.getArgument(0), [&](const ModelCache& opened) {
        options = parseVerifyOptions(context, opened.getLibrary());
        std::ignore = opened.getLibrary().requirePerson(context.getArgument(1));
        std::ignore = opened.getRecogniser(options.method, context.getTask());
    });
    const Library& library = models->getLibrary();
    processPhotos(context, context.getArgumentsFrom(2), [&](const QString& photo) {
        if (const FacePtr face = loadMainFace(photo, library.getFraming(), getLibraryProbeDetails(library)))
            return createVerificationAnswer(verify(*models, context.getArgument(1), face, options));
        return Answer{createVerificationAnswer({.method = options.method, .margin = -2}).json,
                      QObject::tr("no (no face found)")};
    });
}

void runCompare(CommandContext& context)
{
    const Settings settings = context.applySettingOverrides({});
    ModelCachePtr models;
    if (context.hasOption("library") || usesEigenspace(settings.method))
        models = openModels(context, context.hasOption("library") ? context.getTextOption("library") : getSamplePath(),
                            [](const ModelCache&) {});
    else
        models = std::make_shared<ModelCache>(loadSampleCohort, std::make_shared<Library>(LibraryHeader{settings, {}}));
    const Library& library = models->getLibrary();
    const VerifyOptions options = parseVerifyOptions(context, library);
    const auto loadArgument = [&](int index) {
        return requireMainFace(context.getArgument(index), library.getFraming(),
                               getProbeDetails(options.method, RegionPolicy::Keep), context.getTask());
    };
    const FacePtr first = loadArgument(0);
    const Answer answer =
        createVerificationAnswer(comparePair(*models, first, loadArgument(1), options, context.getTask()));
    context.print(answer.json, answer.text);
}

} // namespace ef::cli
