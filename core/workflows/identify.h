#pragma once

#include "core/face/extraction.h"
#include "core/storage/model_cache.h"

namespace ef {

enum class Verdict { Known, Unknown, NotAFace };

/// As in JSON: "known", "unknown" or "not-a-face".
QString getVerdictName(Verdict verdict);

struct Candidate {
    QString name;
    float score = 0;
    FacePtr closest; ///< Their library photo that is nearest in eigenface weights.
};

/// Overrides of the calibrated decision, for experiments.
struct IdentifyOptions {
    bool alwaysNames = false;             ///< Names the best candidate whatever the score.
    std::optional<float> faceThreshold{}; ///< Replaces Recogniser::getFaceThreshold.
};

struct Identification {
    FacePtr face;
    Method method = getDefaultMethod();
    Verdict verdict = Verdict::Unknown;
    std::vector<Candidate> candidates;  ///< Best first. Empty if the library is.
    bool isProbable = false;            ///< The verdict is Unknown, but the best candidate is worth suggesting.
    bool isTurnedAway = false;          ///< The face is a profile.
    float margin = 0;                   ///< Of the best candidate over the threshold; a name needs more than 0.
    float confidence = 0;               ///< The calibrated probability that the best candidate is correct.
    int componentCount = 0;             ///< The K of distanceFromSpace.
    float distanceFromSpace = 0;        ///< The residual of the first K eigenfaces, in RMS grey levels.
    std::optional<float> faceThreshold; ///< If the method decides by distanceFromSpace whether this is a face.
    QString enrolledName;               ///< Set if this very photo is in the library, where a match proves nothing.

    [[nodiscard]] QString getName() const { return verdict == Verdict::Known ? candidates.front().name : QString(); }
    [[nodiscard]] QString getSuggestion() const { return isProbable ? candidates.front().name : QString(); }
    /// The name, "Probably NAME?", "Unknown", "Unknown, turned away" or "Not a face".
    [[nodiscard]] QString getDisplayLabel() const;
};

/// As a whole percentage that never claims certainty.
QString formatConfidence(float confidence);

/// What to take from a probe's photo so that `method` need not read it again.
FaceDetails getProbeDetails(Method method, RegionPolicy region);

std::vector<Identification> identify(const ModelCache& models, const Faces& faces, Method method,
                                     const TaskContext& task = {}, const IdentifyOptions& options = {});

/// Every face of one photo of many, the main face first. It spends less on clear matches than extractFaces and
/// identify would, and the faces of the result have no embedding. Fails as loadPhoto does.
Expected<std::vector<Identification>> identifyPhoto(const ModelCache& models, const PhotoSource& source, Method method,
                                                    RegionPolicy region, const IdentifyOptions& options,
                                                    const TaskContext& task = {});

struct PhotoResult {
    QString path;
    QString error; ///< Why the photo could not be read.

    std::vector<Identification> faces; ///< The main face first.
};

/// Every face of each photo, on all cores.
std::vector<PhotoResult> identifyPhotos(const ModelCache& models, const std::vector<PhotoSource>& sources,
                                        Method method, const IdentifyOptions& options, const TaskContext& task = {});

/// The photo of `person` that is nearest to a face with these weights in `space`, under the library's settings.
FacePtr findClosestFace(const Library& library, const Eigenspace& space, int person, const RowVector& weights);

} // namespace ef
