// Times the grouping and naming of an album that `scan` has read. See docs/performance.md.
#include "core/library/labelling.h"
#include "core/recognition/clustering.h"
#include "core/storage/library_file.h"
#include "tests/benchmarks/figures.h"
#include "tests/support/app_driver.h"

#include <QApplication>
#include <QLineEdit>
#include <QScrollBar>
#include <QTabWidget>
#include <QTest>

#include <random>

namespace {

using namespace ef;
using namespace ef::bench;
using namespace ef::ui;

constexpr int oneHourMs = 3'600'000;

/// LIBRARY COPIES: each copy moves every group's embeddings elsewhere, as if it showed other people, and adds noise.
QJsonObject measureGrouping(const QStringList& arguments)
{
    const LibraryPtr library = readLibrary(arguments.value(0), {}, ImageLoadPolicy::Lazy);
    std::mt19937 generator(0);
    std::normal_distribution<float> normal;
    const auto drawOffset = [&](float length) {
        return RowVector(
            length * RowVector(RowVector::NullaryExpr(embeddingSize, [&] { return normal(generator); })).normalized());
    };
    const std::vector<FaceRecord>& records = library->getUnconfirmedRecords();
    const int faceCount = getElementCount(records);
    Matrix embeddings(faceCount * arguments.value(1).toInt(), embeddingSize);
    std::map<std::pair<int, int>, RowVector> offsets;
    for (int row = 0; row < embeddings.rows(); ++row) {
        const FaceRecord& record = records[row % faceCount];
        const RowVector& offset =
            offsets.try_emplace({row / faceCount, record.getClusterId()}, drawOffset(0.35F)).first->second;
        embeddings.row(row) = *record.face->embedding.get() + offset + drawOffset(0.05F);
    }
    std::vector<int> order = makeIndices(getRowCount(embeddings));
    std::ranges::shuffle(order, generator);
    embeddings = normaliseRows(gatherRows(embeddings, order));
    std::vector<int> groups;
    const double seconds = measureSeconds([&] { groups = clusterEmbeddings(embeddings, order); });
    return {{"seconds", seconds}, {"faces", getRowCount(embeddings)}, {"groups", std::ranges::max(groups) + 1}};
}

/// LIBRARY: milliseconds from an input to the saved library on screen. It changes the library.
QJsonObject measureNaming(const QStringList& arguments)
{
    AppDriver app(arguments);
    app.window.showPage(PageId::People);
    app.waitUntilIdle(oneHourMs);
    std::map<QString, std::vector<float>> times;
    const auto measureEdit = [&](const QString& label, const std::function<void()>& input) {
        const LibraryPtr before = app.engine.getState().library;
        times[label].push_back(
            static_cast<float>(1000 * measureSeconds([&] {
                                   input();
                                   if (!waitUntil([&] { return app.engine.getState().library != before; }))
                                       throw std::runtime_error("Timed out waiting for the edit");
                                   app.window.repaint();
                               })));
        // About as quickly as a user goes on, so that the refit after the last edit is still running.
        std::ignore = waitUntil([] { return false; }, 500);
    };
    QScrollBar* bar = app.find<TileView>("groupFaceTiles")->verticalScrollBar();
    for (int frame = 0; frame < 100; ++frame) {
        times["Scrolling"].push_back(static_cast<float>(1000 * measureSeconds([&] {
                                                            bar->setValue(bar->maximum() * (frame * 37 % 100) / 99);
                                                            QCoreApplication::processEvents();
                                                        })));
    }
    auto* nameEdit = app.find<QLineEdit>("groupNameEdit");
    for (int group = 0; group < 10; ++group) {
        nameEdit->setText(QString("Person %1").arg(group));
        measureEdit("Naming a group", [&] { QTest::keyClick(nameEdit, Qt::Key_Return); });
    }

    const std::vector<FaceId> ids = listGroups(app.getLibrary()).front().faceIds;
    app.engine.createEditor().nameFaces({ids.begin(), ids.begin() + 5}, "A person with suggestions");
    app.showTab("peopleTabs", "Named");
    app.find<QLineEdit>("peopleSearchEdit")->setText("suggestions");
    app.waitUntilIdle(oneHourMs);
    app.find<QTabWidget>("personTabs")->setCurrentIndex(1);
    for (int round = 0; round < 10; ++round) {
        for (const auto& [label, button] :
             {std::pair("Confirming", "confirmSuggestionsButton"), {"Rejecting", "rejectSuggestionsButton"}}) {
            app.clickTile("suggestionTiles", 0);
            measureEdit(label, [&] { app.click(button); });
        }
    }
    QJsonObject figures;
    for (const auto& [label, values] : times) {
        figures[label + ", median"] = computeQuantile(values, 0.5);
        figures[label + ", slowest"] = std::ranges::max(values);
    }
    return figures;
}

} // namespace

int main(int argc, char** argv)
{
    const QApplication application(argc, argv);
    AppDriver::prepareProgram();
    return runNamedBenchmark({{"grouping", measureGrouping}, {"naming", measureNaming}}, QCoreApplication::arguments());
}
