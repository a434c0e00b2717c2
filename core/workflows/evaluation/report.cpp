#include "core/workflows/evaluation/report.h"

#include "core/base/text.h"

#include <QJsonArray>

namespace ef {
namespace {

void mergeJson(QJsonObject& target, const QJsonObject& source)
{
    for (const QString& key : source.keys())
        target[key] = source[key];
}

QJsonObject encodeJson(const OperatingPoint& point)
{
    return {{"threshold", point.threshold}, {"strangers_named", point.fpir}, {"named_rightly", 1 - point.fnir}};
}

QJsonObject encodeJson(const ClassMetrics& metrics)
{
    return {{"precision", metrics.precision}, {"recall", metrics.recall}, {"f1", metrics.f1}};
}

QJsonObject encodeJson(const Evaluation& evaluation, const MethodResult& result)
{
    const auto [low, high] = result.top1.getConfidenceInterval();
    QJsonObject json{{"method", result.method->name},
                     {"accuracy", result.top1.getAccuracy()},
                     {"accuracy_low", low},
                     {"accuracy_high", high},
                     {"top5", result.top5.getAccuracy()},
                     {"tested", result.top1.probeCount},
                     {"chance", evaluation.getChanceAccuracy()},
                     {"accuracy_without_near_copies", result.withoutDuplicates.getAccuracy()},
                     {"tested_without_near_copies", result.withoutDuplicates.probeCount}};
    mergeJson(json, encodeJson(result.classification.macroAverage));
    if (const auto& verdicts = result.verdicts)
        mergeJson(json, {{"photos_named_rightly", verdicts->namedCorrectly},
                         {"photos_named_wrongly", verdicts->namedWrongly},
                         {"photos_unknown", verdicts->unknown}});
    if (const auto& rates = result.errorRates) {
        mergeJson(json, encodeJson(rates->current));
        mergeJson(json, {{"strangers", rates->impostorCount}, {"equal_error_rate", rates->equalErrorRate}});
    }
    return json;
}

void addExperimentTables(std::map<QString, QJsonArray>& tables, const Evaluation& evaluation)
{
    for (const SweepPoint& point : evaluation.sweep) {
        tables["accuracy_by_components"] << QJsonObject{
            {"method", evaluation.sweepMethod->name},
            {"components", point.componentCount},
            {"training", point.training},
            {"validation", point.validation ? QJsonValue(*point.validation) : QJsonValue()},
            {"test", point.test}};
    }
    for (const ExperimentResult& ablation : evaluation.ablations)
        tables["steps"] << QJsonObject{{"name", ablation.name}, {"accuracy", ablation.accuracy}};
    for (const ExperimentResult& rung : evaluation.ladder) {
        QJsonObject json{{"name", rung.name}, {"method", rung.settings.method->name}, {"accuracy", rung.accuracy}};
        if (usesEigenspace(rung.settings.method))
            json["components"] = rung.settings.componentCount;
        tables["ladder"] << json;
    }
    for (const AccuracyCounter& fold : evaluation.folds)
        tables["folds"] << QJsonObject{{"name", QString::number(tables["folds"].size() + 1)},
                                       {"accuracy", fold.getAccuracy()},
                                       {"tested", fold.probeCount}};
    for (const PairCounts& counts :
         evaluation.pairs ? evaluation.pairs->sweepThresholds(100) : std::vector<PairCounts>()) {
        tables["pair_thresholds"] << QJsonObject{{"threshold", counts.threshold},
                                                 {"true_positives", counts.truePositives},
                                                 {"false_negatives", counts.falseNegatives},
                                                 {"false_positives", counts.falsePositives},
                                                 {"true_negatives", counts.trueNegatives}};
    }
}

/// Every table of the report as rows of named values. JSON and CSV are both made from these.
std::map<QString, QJsonArray> createTables(const Evaluation& evaluation)
{
    const QStringList& people = evaluation.split.train->getPersonNames();
    std::map<QString, QJsonArray> tables;
    for (const MethodResult& result : evaluation.methods) {
        const QString method = result.method->name;
        tables["methods"] << encodeJson(evaluation, result);
        for (const int person : evaluation.split.train->getSortedLabels()) {
            if (const AccuracyCounter& counter = result.perPerson[person]; counter.probeCount > 0) {
                QJsonObject json{{"method", method},
                                 {"name", people[person]},
                                 {"accuracy", counter.getAccuracy()},
                                 {"tested", counter.probeCount}};
                mergeJson(json, encodeJson(result.classification.perPerson[person]));
                tables["per_person"] << json;
            }
        }
        for (const auto& [pair, photos] : computeConfusionMatrix(evaluation, result)) {
            if (pair.first != pair.second && !evaluation.ablations.empty())
                tables["confusions"] << QJsonObject{{"method", method},
                                                    {"name", people[pair.first]},
                                                    {"taken_for", people[pair.second]},
                                                    {"photos", photos}};
        }
    }
    addExperimentTables(tables, evaluation);
    if (const auto& rates = evaluation.methods.front().errorRates) {
        for (const OperatingPoint& point : rates->curve)
            tables["thresholds"] << encodeJson(point);
    }
    return tables;
}

QJsonObject createSummary(const Evaluation& evaluation)
{
    QJsonObject json = encodeJson(evaluation, evaluation.methods.front());
    json["trained"] = evaluation.split.train->getFaceCount();
    json["people"] = evaluation.split.train->getGallery().personCount;
    json["components"] = evaluation.componentCount;
    json["explained_variance"] = evaluation.explainedVariance;
    json["tested_in_training"] = evaluation.trainingOverlapCount;
    if (evaluation.findBestComponentCount() > 0)
        json["best_components"] = evaluation.findBestComponentCount();
    if (evaluation.pairs) {
        json["pair_equal_error_rate"] = evaluation.pairs->computeEqualErrorRate();
        json["pair_equal_error_threshold"] = evaluation.pairs->findEqualErrorPoint().threshold;
    }
    return json;
}

} // namespace

std::map<std::pair<int, int>, int> computeConfusionMatrix(const Evaluation& evaluation, const MethodResult& result)
{
    std::map<std::pair<int, int>, int> cells;
    for (size_t index = 0; index < result.predictions.size(); ++index) {
        if (result.predictions[index] >= 0)
            ++cells[{evaluation.trueLabels[index], result.predictions[index]}];
    }
    return cells;
}

QJsonObject toJson(const Evaluation& evaluation)
{
    QJsonObject json = createSummary(evaluation);
    json["settings"] = toJson(evaluation.split.train->getSettings());
    for (const auto& [name, rows] : createTables(evaluation))
        json[name] = rows;
    return json;
}

QString formatSampleSizes(const Evaluation& evaluation)
{
    const Library& train = *evaluation.split.train;
    return QObject::tr("Fitted on %1 of %2, tested on %3. Chance is %4.")
        .arg(formatCount(train.getFaceCount(), Noun::Face), formatCount(train.getGallery().personCount, Noun::Person),
             formatCount(getElementCount(evaluation.trueLabels), Noun::Photo),
             formatPercent(evaluation.getChanceAccuracy()));
}

QString formatSettings(const Evaluation& evaluation)
{
    const Settings& settings = evaluation.split.train->getSettings();
    return QObject::tr("K = %1, %2 x %2 pixels, alignment: %3, %4, %5, %6 left out, stranger rate %7")
        .arg(QString::number(evaluation.componentCount), QString::number(settings.pixels.side),
             getAlignmentName(settings.pixels.alignment),
             settings.pixels.equalise ? QObject::tr("equalised") : QObject::tr("not equalised"),
             settings.whiten ? QObject::tr("whitened") : QObject::tr("not whitened"),
             QString::number(settings.droppedCount), formatPercent(settings.strangerRate));
}

QString formatOverlapWarning(const Evaluation& evaluation)
{
    return QObject::tr("%1 of the test photos are training photos too, so these results are too optimistic.")
        .arg(evaluation.trainingOverlapCount);
}

QByteArray toCsv(const Evaluation& evaluation)
{
    auto tables = createTables(evaluation);
    tables["summary"] << createSummary(evaluation);
    QList<QStringList> lines{{"section", "method", "item", "measure", "value"}};
    for (const auto& [section, rows] : tables) {
        for (const auto& value : rows) {
            QJsonObject row = value.toObject();
            const QString method = row.take("method").toString();
            QStringList item;
            for (const char* key : {"name", "taken_for", "components", "threshold"}) {
                if (row.contains(key) && section != "summary" && (item.isEmpty() || section == "confusions") &&
                    (section != "methods"))
                    item << row.take(key).toVariant().toString();
            }
            const QString label = section == "thresholds" ? item.front() : escapeCsvField(item.join(" > "));
            for (const QString& measure : row.keys()) {
                if (!row[measure].isNull())
                    lines << QStringList{section, method, label, measure, QString::number(row[measure].toDouble())};
            }
        }
    }
    return encodeCsv(lines);
}

} // namespace ef
