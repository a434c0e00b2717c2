#include "core/workflows/album/suggestions.h"

#include "core/workflows/album/photo_search.h"

#include <set>

namespace ef {
namespace {

struct BestMatch {
    int person = -1;
    float score = 0;
    MatchDecision decision = MatchDecision::NonMatch;
};

/// Each record's best candidate among the people whom it can be: not its own person, a rejected one, or one who is
/// confirmed elsewhere in its photo.
std::vector<BestMatch> findBestMatches(const std::vector<FaceRecord>& records, const Library& library,
                                       const Recogniser& recogniser, const TaskContext& task)
{
    constexpr int blockSize = 2048;
    constexpr float excluded = std::numeric_limits<float>::lowest();

    std::vector<BestMatch> matches;
    for (const auto block : records | std::views::chunk(blockSize)) {
        ProbeScores assessment =
            recogniser.assess(Faces(std::from_range, block | std::views::transform(&FaceRecord::face)), task);
        for (const auto& [row, record] : std::views::enumerate(block)) {
            QStringList excludedNames = record.rejectedNames;
            for (const FaceRecord* other : library.findPhotoRecords(record.face->photoHash)) {
                if (other->state == FaceState::Confirmed)
                    excludedNames << other->person;
            }
            auto scores = assessment.normalisedScores.row(row);
            for (const QString& name : excludedNames) {
                if (const int person = library.findPersonIndex(name); person >= 0)
                    scores[person] = excluded;
            }
            BestMatch& match = matches.emplace_back();
            match.score = scores.maxCoeff(&match.person);
            if (assessment.isFace(static_cast<int>(row)))
                match.decision =
                    recogniser.getCalibration().decideMatch(match.score, library.getSettings().strangerRate);
        }
    }
    return matches;
}

} // namespace

Suggestions suggestNames(const ModelCache& models, const TaskContext& task)
{
    const Library& library = models.getLibrary();
    std::vector<FaceRecord> records = library.getUnconfirmedRecords();
    std::erase_if(records, [](const FaceRecord& record) { return record.state != FaceState::Unnamed; });
    if (records.empty() || library.isEmpty())
        return {};
    const RecogniserPtr recogniser = models.getRecogniser(getDefaultMethod(library.getFraming()), task);
    const std::vector<BestMatch> matches = findBestMatches(records, library, *recogniser, task);

    std::map<int, int> groupSizes;
    std::map<std::pair<int, int>, int> matchCountsByGroupAndPerson;
    for (const auto& [record, match] : std::views::zip(records, matches)) {
        ++groupSizes[record.getClusterId()];
        if (match.decision == MatchDecision::Match && record.getClusterId() != ClusterAssignment::none)
            ++matchCountsByGroupAndPerson[{record.getClusterId(), match.person}];
    }

    std::vector<int> order = makeIndices(getElementCount(records));
    std::ranges::stable_sort(order, std::greater(), [&](int index) { return matches[index].score; });
    Suggestions suggestions;
    std::set<std::pair<QByteArray, int>> photosAndPersons;
    for (const int index : order) {
        const auto& [person, score, decision] = matches[index];
        const int group = records[index].getClusterId();
        // A tenth of strangers are Uncertain, so that counts only if most of the face's group matches.
        const bool isProbable =
            decision == MatchDecision::Match || (decision == MatchDecision::Uncertain &&
                                                 2 * matchCountsByGroupAndPerson[{group, person}] >= groupSizes[group]);
        if (isProbable && photosAndPersons.emplace(records[index].face->photoHash, person).second)
            suggestions[records[index].id] = {library.getPersonNames()[person],
                                              recogniser->getCalibration().computeConfidence(score)};
    }
    return suggestions;
}

std::vector<std::pair<QString, QString>> suggestMerges(const ModelCache& models, const TaskContext& task)
{
    constexpr int sampleSize = 12;
    constexpr double minMatchFraction = 0.6;
    const Library& library = models.getLibrary();
    if (library.getGallery().personCount < 2)
        return {};
    std::vector<FaceRecord> sample;
    for (int person = 0; person < library.getGallery().personCount; ++person)
        sample.append_range(library.gatherRecords(subsampleEvenly(library.getFaceIndices(person), sampleSize)));
    // By the library's own method, so that this hint never has a whole library embedded.
    const std::vector<BestMatch> matches =
        findBestMatches(sample, library, *models.getRecogniser(library.getSettings().method, task), task);

    std::map<std::pair<int, int>, double> matchFractions;
    for (const auto& [record, match] : std::views::zip(sample, matches)) {
        const int person = library.getGallery().labels[library.findIndexById(record.id)];
        if (match.decision == MatchDecision::Match)
            matchFractions[std::minmax(person, match.person)] +=
                0.5 / std::min(sampleSize, getElementCount(library.getFaceIndices(person)));
    }
    std::vector<std::pair<std::pair<int, int>, double>> ranked(std::from_range, matchFractions);
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
    std::vector<std::pair<QString, QString>> pairs;
    for (const auto& [persons, fraction] : ranked) {
        const QStringList names{library.getPersonNames()[persons.first], library.getPersonNames()[persons.second]};
        if (fraction >= minMatchFraction && findPhotosShowing(library, names).empty())
            pairs.emplace_back(names.front(), names.back());
    }
    return pairs;
}

} // namespace ef
