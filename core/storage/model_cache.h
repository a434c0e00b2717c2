#pragma once

#include "core/base/lazy_value.h"
#include "core/recognition/recogniser.h"
#include "core/storage/library_file.h"

#include <atomic>

namespace ef {

/// Supplies FitContext::getCohort in a library's framing. An empty function stands for an empty cohort.
using CohortLoader = std::function<Gallery(const Framing&, const TaskContext&)>;

struct ModelOptions {
    QString file{}; ///< The library file whose stored models may be used.
    /// Whether a large library may use stored models that lack its newest faces, extended with those.
    bool allowProvisional = true;
    int componentCount = 0; ///< Of the eigenspace; 0 for as many as a library stores, or its K if larger.
    FitPurpose purpose = FitPurpose::Decisions;
    QString kindPrefix{}; ///< Keeps the stored models of another selection of the faces apart.
};

/// The models of one library snapshot. Each is loaded or fitted when first requested, on the requesting thread.
/// A request throws Error if the library is empty, or exceeds the method's limits.
class ModelCache {
public:
    ModelCache(CohortLoader loadCohort, LibraryPtr library, ModelOptions options = {});

    [[nodiscard]] const Library& getLibrary() const { return *m_library; }
    [[nodiscard]] const LibraryPtr& getLibraryPointer() const { return m_library; }
    [[nodiscard]] EigenspacePtr getEigenspace(const TaskContext& task = {}) const;
    [[nodiscard]] RecogniserPtr getRecogniser(Method method, const TaskContext& task = {}) const;

    /// Loads or fits all that identification by the library's own method needs.
    void prepare(const TaskContext& task = {}) const;

    /// Whether a model was extended, so that a refit would be more accurate.
    [[nodiscard]] bool isProvisional() const { return m_isProvisional; }
    /// Whether a model was fitted that the file does not hold.
    [[nodiscard]] bool hasUnsavedModels() const;
    /// Writes those to the file.
    void store() const;

private:
    /// How one kind of model is stored.
    struct StorageKey {
        QString kind;
        QByteArray settings; ///< What it depends on besides the faces.
        bool usesLabels = false;
        bool isExtensible = false;
    };

    [[nodiscard]] QByteArray computeDigest(const StorageKey& key, int faceCount) const;
    [[nodiscard]] EigenspacePtr createEigenspace(const TaskContext& task) const;
    [[nodiscard]] RecogniserPtr createRecogniser(Method method, const TaskContext& task) const;
    template <typename Model>
    Model loadOrFit(const StorageKey& key, const std::function<Model(QDataStream&, int)>& read,
                    const std::function<Model()>& fit) const;

    CohortLoader m_loadCohort;
    LibraryPtr m_library;
    ModelOptions m_options;
    LazyValue<EigenspacePtr> m_eigenspace;
    std::map<Method, LazyValue<RecogniserPtr>> m_recognisers;
    mutable std::atomic<bool> m_isProvisional{false};
    mutable std::mutex m_unsavedMutex;
    mutable std::vector<std::function<StoredModel()>> m_unsavedEncoders;
};

using ModelCachePtr = std::shared_ptr<const ModelCache>;

/// The eigenfaces that were last fitted to a large library, to show while its faces are read. Null if there are none.
std::shared_ptr<const FaceSpace> readSpacePreview(const QString& path);

} // namespace ef
