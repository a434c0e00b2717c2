#include "tests/support/core_support.h"

using namespace ef;
using namespace ef::test;

class MethodTableTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { setThreadCount(); }

    void descriptorsAreCompleteAndUniquelyNamed()
    {
        for (const Method method : getMethods()) {
            QVERIFY(!method->name.isEmpty() && !method->description.isEmpty() && method->fit != nullptr);
            QCOMPARE(std::ranges::count(getMethods(), method->name, &MethodDescriptor::name), 1);
            QCOMPARE(findMethod(method->name), method);
            QVERIFY(!method->isExtensible || method->read != nullptr);
        }
        QVERIFY(findMethod("no such method") == nullptr);
        for (const Method method : {getDefaultMethod(), getTextureMethod(), getBaselineMethod(), getClassifierMethod()})
            QVERIFY(std::ranges::contains(getMethods(), method));
    }

    void limitsAreInclusive()
    {
        const MethodDescriptor method{.name = "limited",
                                      .description = {},
                                      .limits = {.maxFaceCount = 10, .maxPersonCount = 3, .maxFacesPerPerson = 4}};
        QVERIFY(checkGalleryLimits(&method, {4, 4, 2}).has_value());
        for (const std::vector<int>& facesPerPerson : {std::vector{4, 4, 3}, {1, 1, 1, 1}, {5, 1}}) {
            const Expected<void> result = checkGalleryLimits(&method, facesPerPerson);
            QVERIFY(!result.has_value());
            QCOMPARE(result.error().getCode(), ErrorCode::LimitExceeded);
        }
    }

    void usableMethodsRespectPreferenceAndLimits()
    {
        for (const Method method : getMethods()) {
            const std::vector<Method> usable = listUsableMethods(method, {2, 2});
            QCOMPARE(usable.size(), getMethods().size());
            QCOMPARE(usable.front(), method);
        }
        const Method svm = findMethod("svm");
        const std::vector<Method> usable = listUsableMethods(svm, {svm->limits.maxFacesPerPerson + 1});
        QVERIFY(!std::ranges::contains(usable, svm) && std::ranges::contains(usable, getDefaultMethod()));
    }

    void storedModelsRoundTrip()
    {
        const TemporaryDirectory directory;
        const QString path = directory / "people.eigenfaces";
        createLibrary(path, *createSyntheticLibrary(3, 3), OverwritePolicy::Refuse);
        const Faces probes{getSyntheticFace(0, 20), getSyntheticFace(50, 20)};
        for (const Method method : getMethods()) {
            const ModelCache fitted(loadSampleCohort, readLibrary(path), {.file = path});
            const ProbeScores expected = fitted.getRecogniser(method)->assess(probes, {});
            fitted.store();
            const ModelCache loaded(loadSampleCohort, readLibrary(path), {.file = path});
            const ProbeScores actual = loaded.getRecogniser(method)->assess(probes, {});
            QVERIFY2(!loaded.hasUnsavedModels(), qPrintable(method->name));
            QCOMPARE(runSql(path, "SELECT count(*) FROM models WHERE kind = ?", {method->name}).toInt(),
                     method->read != nullptr ? 1 : 0);
            QVERIFY2(actual.scores.isApprox(expected.scores, 1e-3F) &&
                         actual.normalisedScores.isApprox(expected.normalisedScores, 1e-3F),
                     qPrintable(method->name));
        }
    }
};

const bool isMethodTableTestRegistered = registerTest<MethodTableTest>();

#include "method_table_test.moc"
