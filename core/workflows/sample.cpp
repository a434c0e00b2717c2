#include "core/workflows/sample.h"

#include "core/base/assets.h"
#include "core/base/files.h"
#include "core/base/parallel.h"
#include "core/base/text.h"
#include "core/image/synthetic_faces.h"
#include "core/storage/model_cache.h"
#include "core/workflows/import.h"

#include <QDir>
#include <QTemporaryDir>

namespace ef {
namespace {

constexpr int sampleStrangerCount = 4;

QString getDemoDirectory(const QString& kind)
{
    return getAssetPath("try/" + kind);
}

} // namespace

QString getSamplePath()
{
    return getAssetPath("sample.eigenfaces");
}

bool isSampleSynthetic()
{
    return QFileInfo::exists(getAssetPath("sample-is-drawn"));
}

std::vector<DemoProbe> listDemoProbes()
{
    std::vector<DemoProbe> photos;
    for (const LabelledFile& file : listPhotos(getDemoDirectory("people")).files)
        photos.push_back({file.path, QFileInfo(file.path).completeBaseName()});
    // Spread out from the start, so that a short strip shows a stranger too.
    int strangerIndex = 3;
    for (const LabelledFile& file : listPhotos(getDemoDirectory("strangers")).files) {
        photos.insert(photos.begin() + std::min(strangerIndex, getElementCount(photos)), {file.path, {}});
        strangerIndex += 5;
    }
    return photos;
}

Gallery loadSampleCohort(const Framing& framing, const TaskContext& task)
{
    static const LibraryPtr sample = readLibrary(getSamplePath());
    Gallery gallery = sample->getGallery();
    gallery.isSynthetic = isSampleSynthetic();
    if (!framing.isStandard() || !sample->getFraming().isStandard()) {
        parallelFor(
            gallery.getFaceCount(), [&](int row) { gallery.faces[row] = realignFace(*gallery.faces[row], framing); },
            task);
    }
    return gallery;
}

void buildSample(const QString& photos)
{
    const QTemporaryDir syntheticDirectory;
    QFile::remove(getAssetPath("sample-is-drawn"));
    if (photos.isEmpty()) {
        writeSyntheticDataset(syntheticDirectory.path(), {.personCount = 40, .photoCount = 10, .shadowCount = 6});
        writeFile(getAssetPath("sample-is-drawn"), {});
    }
    const DirectoryScan scan = scanDirectory(photos.isEmpty() ? syntheticDirectory.path() : photos);
    const QStringList people = scan.getPersonNames();
    QDir(getAssetPath("try")).removeRecursively();
    DirectoryScan trainingScan;
    for (int index = 0; index < getElementCount(scan.files); ++index) {
        const LabelledFile& file = scan.files[index];
        const int person = static_cast<int>(people.indexOf(file.person));
        const bool isStranger = person >= people.size() - sampleStrangerCount;
        const QString name = QString("Person %1").arg(person + 1);
        if (index + 1 == getElementCount(scan.files) || scan.files[index + 1].person != file.person) {
            const QString directory = getDemoDirectory(isStranger ? "strangers" : "people");
            createDirectory(directory);
            const QString stem = isStranger ? QString("Stranger %1").arg(people.size() - person) : name;
            saveImage(toImage(toGrey(getValueOrThrow(loadPhoto({file.path})).pixels)), directory + '/' + stem + ".png");
        } else if (!isStranger) {
            trainingScan.files.push_back({file.path, name});
        }
    }
    ImportResult import =
        importPhotos(trainingScan, nullptr,
                     {.getMethod = [](const Framing&) { return getDefaultMethod(); }, .checksQuality = false});
    for (FaceRecord& record : import.records) {
        // The build directory's path means nothing to a user.
        auto face = std::make_shared<Face>(*record.face);
        face->source = face->source.section('/', -2);
        record.face = face;
    }
    // The network does not tell drawn people apart.
    const Settings settings{.method = photos.isEmpty() ? getTextureMethod() : getDefaultMethod(), .pixels = {}};
    const LibraryPtr library = createLibraryFromImport(import, settings, photos);
    createLibrary(getSamplePath(), *library, OverwritePolicy::Replace);
    const auto loadEmptyCohort = [](const Framing&, const TaskContext&) {
        return Gallery{.faces = {}, .labels = {}, .isSynthetic = isSampleSynthetic()};
    };
    const ModelCache models(loadEmptyCohort, library, {.file = getSamplePath()});
    for (const Method method : getMethods())
        std::ignore = models.getRecogniser(method);
    models.store();
}

} // namespace ef
