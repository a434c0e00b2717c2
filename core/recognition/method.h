#pragma once

#include "core/base/error.h"
#include "core/base/task_context.h"

#include <limits>
#include <memory>
#include <span>
#include <vector>

class QDataStream;

namespace ef {

class Recogniser;
struct FitContext;
struct Framing;
using RecogniserPtr = std::shared_ptr<const Recogniser>;

enum class MethodInput {
    LeadingWeights, ///< The eigenface weights that Settings::componentCount and droppedCount select.
    AllWeights,     ///< Every stored eigenface weight.
    Crop,           ///< The aligned grey crop.
    Embedding,      ///< The network's embedding of the colour photo.
};

struct GalleryLimits {
    int maxFaceCount = std::numeric_limits<int>::max();
    int maxPersonCount = std::numeric_limits<int>::max();
    int maxFacesPerPerson = std::numeric_limits<int>::max();
};

/// All that the model cache, the command line, evaluation and the window know of a method.
struct MethodDescriptor {
    QString name;        ///< As on the command line and in library files.
    int year = 0;        ///< Of the publication that it follows.
    QString description; ///< One line on how it works.
    MethodInput input = MethodInput::Crop;
    bool usesWhitening = false;
    QString axesName{}; ///< Of Recogniser::projectFaces on the map; empty if the method has no such space.
    GalleryLimits limits{};
    bool (*isAvailable)() = nullptr; ///< Null if every build has it.

    RecogniserPtr (*fit)(const FitContext&, const TaskContext&) = nullptr;
    /// Reads what Recogniser::write wrote for the gallery's first `modelledCount` faces, and throws Error if it is
    /// damaged. Null for a method that is quicker to fit than to store.
    RecogniserPtr (*read)(const FitContext&, QDataStream&, int modelledCount, const TaskContext&) = nullptr;
    /// Writes what a stored model depends on besides the faces and their labels.
    void (*writeCacheKey)(const FitContext&, QDataStream&) = nullptr;
    /// Whether `read` accepts a `modelledCount` below the gallery's size.
    bool isExtensible = false;
};

using Method = const MethodDescriptor*;

/// The methods that this build can run, oldest first.
std::span<const Method> getMethods();

/// Null if there is none of that name. The result may be a method that this build cannot run.
Method findMethod(const QString& name);

bool isMethodAvailable(Method method);

/// For new libraries of ordinary photos, and for those with this framing.
Method getDefaultMethod();
Method getDefaultMethod(const Framing& framing);

/// The most accurate method that needs only the grey crop.
Method getTextureMethod();

/// Plain eigenfaces, and the support vector machine on the same weights.
Method getBaselineMethod();
Method getClassifierMethod();

/// Whether the method works in the library's eigenspace.
bool usesEigenspace(Method method);

/// Fails with LimitExceeded if the method cannot take people with this many faces each.
Expected<void> checkGalleryLimits(Method method, const std::vector<int>& facesPerPerson);

/// Every method that can take such a gallery, `preferred` first.
std::vector<Method> listUsableMethods(Method preferred, const std::vector<int>& facesPerPerson);

} // namespace ef
