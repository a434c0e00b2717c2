#include "tests/support/ui_support.h"
#include "ui/models/accuracy_models.h"
#include "ui/models/batch_results_model.h"
#include "ui/widgets/face_list_view.h"
#include "ui/widgets/table_view.h"

#include <QAbstractItemModelTester>
#include <QSignalSpy>

using namespace ef;
using namespace ef::test;
using namespace ef::ui;

/// Each model's contents, while QAbstractItemModelTester checks Qt's invariants.
class ItemModelsTest : public QObject {
    Q_OBJECT

    static QString getText(const QAbstractItemModel& model, int row, int column = 0)
    {
        return model.index(row, column).data().toString();
    }

private slots:
    void tileModelCachesTilesUntilTheyAreReplaced()
    {
        TileModel model;
        const QAbstractItemModelTester tester(&model);
        std::atomic<int> createdCount = 0;
        model.setTiles(3, [&](int row) {
            ++createdCount;
            return Tile{{}, QString::number(row)};
        });
        model.prefetchTiles({0, 1, 2});
        QCOMPARE(model.getTile(2).caption, "2");
        QCOMPARE(createdCount.load(), 3);

        const QSignalSpy resets(&model, &TileModel::modelReset);
        const QSignalSpy changes(&model, &TileModel::dataChanged);
        model.setTiles(3, [](int) { return Tile{{}, "new"}; });
        QCOMPARE(getText(model, 2), "new");
        QVERIFY(resets.isEmpty() && changes.size() == 1);
        model.setTiles(0, {});
        QCOMPARE(model.rowCount(), 0);
    }

    void faceListKeepsItsSelectionByKey()
    {
        FaceListView view("list", "List");
        const QAbstractItemModelTester tester(view.model());
        const auto showKeys = [&](const QStringList& keys) {
            std::vector<FaceListModel::Row> rows;
            for (const QString& key : keys)
                rows.push_back({key, key.toUpper(), getSyntheticFace(0, 0)});
            view.showRows(rows, view.getSelectedKeys(), 1);
            return view.getSelectedKeys().join(' ');
        };
        QCOMPARE(showKeys({"a", "b", "c"}), "b");
        QCOMPARE(getText(*view.model(), 2), "C");
        QVERIFY(!view.model()->index(0, 0).data(Qt::DecorationRole).value<QPixmap>().isNull());
        QCOMPARE(showKeys({"b", "c"}), "b");
        QCOMPARE(showKeys({"c", "d"}), "c");
        QCOMPARE(showKeys({}), "");
    }

    void sortedBatchTableReportsSourceRows()
    {
        BatchResultsModel model;
        TableView view("Results", &model);
        const QAbstractItemModelTester tester(&model);
        auto batch = std::make_shared<BatchIdentification>();
        batch->photos = {{"group.png", {}, std::vector<Identification>(2)}, {"broken.png", "truncated", {}}};
        batch->photos[0].faces[0].distanceFromSpace = 10;
        batch->photos[0].faces[1].distanceFromSpace = 9;
        model.setBatch(batch);
        QCOMPARE(model.rowCount(), 3);
        QCOMPARE(getText(model, 2, BatchResultsModel::LabelColumn), "Unreadable: truncated");
        QCOMPARE(model.getFaceIndex(1), 1);

        view.sortByColumn(BatchResultsModel::DistanceColumn, Qt::AscendingOrder);
        const QSignalSpy selections(&view, &TableView::rowSelected);
        for (const int row : makeIndices(3)) {
            view.setCurrentIndex(view.model()->index(row, 0));
            QCOMPARE(selections.value(row).value(0).toInt(), 2 - row);
        }
        model.setBatch(nullptr);
        QCOMPARE(view.model()->rowCount(), 0);
    }

    void accuracyModelsListMethodsAndPeople()
    {
        MethodAccuracyModel methods;
        PersonAccuracyModel people;
        const QAbstractItemModelTester methodTester(&methods);
        const QAbstractItemModelTester personTester(&people);
        Split split;
        split.train = createSyntheticLibrary(3, 5);
        split.test = createRecords(1, 2, 20);
        const auto evaluation = std::make_shared<const Evaluation>(
            evaluate(split, {.methods = getMethods() | std::ranges::to<std::vector>(), .isFull = true}));
        methods.setEvaluation(evaluation);
        QCOMPARE(methods.rowCount(), getElementCount(getMethods()));
        QCOMPARE(getText(methods, 0), getMethods().front()->name);
        people.setResult(evaluation, 1);
        QCOMPARE(people.rowCount(), 1);
        QCOMPARE(getText(people, 0), getSyntheticName(1));
        QCOMPARE(getText(people, 0, PersonAccuracyModel::ProbeCountColumn), "2");
    }
};

const bool isItemModelsTestRegistered = registerTest<ItemModelsTest>();

#include "item_models_test.moc"
