#include "core/storage/model_cache.h"

#include "core/base/files.h"

#include <QDataStream>
#include <QIODevice>

#include <ranges>

namespace ef {

namespace {

/// Raise it when features or fitting change, so that stored models are fitted again.
constexpr int modelVersion = 9;

constexpr auto previewKind = "preview";

QByteArray encodeToBytes(const std::function<void(QDataStream&)>& write)
{
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    stream.setVersion(QDataStream::Qt_6_0);
    write(stream);
    return bytes;
}

} // namespace

ModelCache::ModelCache(CohortLoader loadCohort, LibraryPtr library, ModelOptions options)
    : m_loadCohort(std::move(loadCohort)), m_library(std::move(library)), m_options(std::move(options))
{
    for (const Method method : getMethods())
        m_recognisers.try_emplace(method);
}

QByteArray ModelCache::computeDigest(const StorageKey& key, int faceCount) const
{
    return computeContentHash(encodeToBytes([&](QDataStream& stream) {
        stream << modelVersion << std::to_underlying(getDefaultDetector()) << key.settings;
        for (int index = 0; index < faceCount; ++index) {
            const FaceRecord& record = m_library->getRecords()[index];
            stream << record.id << record.face->photoHash
                   << (key.usesLabels ? m_library->getGallery().labels[index] : 0);
        }
    }));
}

template <typename Model>
Model ModelCache::loadOrFit(const StorageKey& key, const std::function<Model(QDataStream&, int)>& read,
                            const std::function<Model()>& fit) const
{
    const int faceCount = m_library->getFaceCount();
    const auto isUsable = [&](const StoredModel& stored) {
        // A small library refits quickly, and a few faces change its models more.
        const bool canExtend = m_options.allowProvisional && key.isExtensible && stored.faceCount > 1000 &&
                               stored.faceCount >= 0.9 * faceCount && stored.faceCount < faceCount;
        return (stored.faceCount == faceCount || canExtend) && stored.key == computeDigest(key, stored.faceCount);
    };
    if (!m_options.file.isEmpty()) {
        try {
            if (const Expected<StoredModel> stored =
                    readModel(m_options.file, m_options.kindPrefix + key.kind, isUsable)) {
                QDataStream stream(stored->data);
                Model model = read(stream, stored->faceCount);
                if (stored->faceCount < faceCount)
                    m_isProvisional = true;
                return model;
            }
        } catch (const Error& error) {
            qDebug("Fitting the %s model again: %s", qPrintable(key.kind), error.what());
        }
    }

    Model model = fit();
    const std::scoped_lock lock(m_unsavedMutex);
    m_unsavedEncoders.emplace_back([this, key, faceCount, model] {
        return StoredModel{m_options.kindPrefix + key.kind, faceCount, computeDigest(key, faceCount),
                           encodeToBytes([&](QDataStream& stream) { model->write(stream); })};
    });
    return model;
}

EigenspacePtr ModelCache::createEigenspace(const TaskContext& task) const
{
    const Faces& faces = m_library->getGallery().faces;
    const PixelSettings& pixels = m_library->getSettings().pixels;
    const Settings& settings = m_library->getSettings();
    const int storedCount = getStoredComponentCount(getElementCount(faces));
    const int componentCount =
        m_options.componentCount > 0
            ? m_options.componentCount
            : std::max(storedCount, std::min(getElementCount(faces), settings.componentCount + settings.droppedCount));
    const auto read = [&](QDataStream& stream, int modelledCount) {
        auto space =
            std::make_shared<Eigenspace>(readEigenspace(stream, pixels, m_library->getFraming(), modelledCount));
        appendRows(space->weights, space->computeWeights({faces.begin() + modelledCount, faces.end()}, task));
        return space;
    };
    const auto fit = [&] {
        // A smaller library opens about as fast as its preview would.
        constexpr int minPreviewFaceCount = 5000;
        auto space =
            std::make_shared<Eigenspace>(fitEigenspace(faces, pixels, m_library->getFraming(), componentCount, task));
        if (getElementCount(faces) >= minPreviewFaceCount) {
            const std::scoped_lock lock(m_unsavedMutex);
            m_unsavedEncoders.emplace_back([space] {
                return StoredModel{previewKind, getRowCount(space->weights), "",
                                   encodeToBytes(std::bind_back(writeFaceSpace, std::cref(*space)))};
            });
        }
        return space;
    };
    const StorageKey key{.kind = "space",
                         .settings = encodeToBytes([&](QDataStream& stream) {
                             stream << pixels << std::max(0, componentCount - storedCount);
                         }),
                         .isExtensible = true};
    return loadOrFit<EigenspacePtr>(key, read, fit);
}

RecogniserPtr ModelCache::createRecogniser(Method method, const TaskContext& task) const
{
    getValueOrThrow(checkGalleryLimits(method, m_library->getGallery().countFacesPerPerson()));
    const FitContext context{
        .gallery = m_library->getGallery(),
        .settings = m_library->getSettings(),
        .purpose = m_options.purpose,
        .getEigenspace = [&] { return getEigenspace(task); },
        .getCohort = [&] { return m_loadCohort ? m_loadCohort(m_library->getFraming(), task) : Gallery(); },

    };
    const auto fit = [&] { return method->fit(context, task); };
    if (method->read == nullptr)
        return fit();
    const auto read = [&](QDataStream& stream, int modelledCount) {
        return method->read(context, stream, modelledCount, task);
    };
    const QByteArray settings = method->writeCacheKey != nullptr
                                    ? encodeToBytes(std::bind_front(method->writeCacheKey, std::cref(context)))
                                    : QByteArray();
    return loadOrFit<RecogniserPtr>({method->name, settings, true, method->isExtensible}, read, fit);
}

EigenspacePtr ModelCache::getEigenspace(const TaskContext& task) const
{
    m_library->requireFaces();
    return m_eigenspace.getOrCreate(task, [&] { return createEigenspace(task); });
}

RecogniserPtr ModelCache::getRecogniser(Method method, const TaskContext& task) const
{
    m_library->requireFaces();
    return m_recognisers.at(method).getOrCreate(task, [&] { return createRecogniser(method, task); });
}

void ModelCache::prepare(const TaskContext& task) const
{
    if (m_library->isEmpty())
        return;
    std::ignore = getEigenspace(task);
    std::ignore = getRecogniser(m_library->getSettings().method, task);
}

std::shared_ptr<const FaceSpace> readSpacePreview(const QString& path)
try {
    QDataStream stream(getValueOrThrow(readModel(path, previewKind, [](const StoredModel&) { return true; })).data);
    return std::make_shared<FaceSpace>(readFaceSpace(stream));
} catch (const Error&) {
    return nullptr; // Opening the library reports what is wrong with it.
}

bool ModelCache::hasUnsavedModels() const
{
    const std::scoped_lock lock(m_unsavedMutex);
    return !m_unsavedEncoders.empty();
}

void ModelCache::store() const
{
    std::unique_lock lock(m_unsavedMutex);
    const auto encoders = std::exchange(m_unsavedEncoders, {});
    lock.unlock();
    storeModels(m_options.file, *m_library, encoders | std::views::transform([](const auto& encode) {
                                                return encode();
                                            }) | std::ranges::to<std::vector>());
}

} // namespace ef
