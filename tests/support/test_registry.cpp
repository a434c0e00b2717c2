#include "tests/support/test_registry.h"

#include <QMap>
#include <QTest>

namespace ef::test {

namespace {

QMap<QString, std::function<std::unique_ptr<QObject>()>>& getFactories()
{
    static QMap<QString, std::function<std::unique_ptr<QObject>()>> factories;
    return factories;
}

} // namespace

bool registerTestFactory(const char* sourcePath, const std::function<std::unique_ptr<QObject>()>& create)
{
    getFactories()[QString::fromUtf8(sourcePath).section('/', -1).section('.', 0, 0)] = create;
    return true;
}

int runRegisteredTest(QStringList arguments)
{
    if (!getFactories().contains(arguments.value(1))) {
        qCritical("The first argument must be one of: %s", qPrintable(getFactories().keys().join(", ")));
        return 2;
    }
    const std::unique_ptr<QObject> test = getFactories()[arguments.takeAt(1)]();
    return QTest::qExec(test.get(), arguments);
}

} // namespace ef::test
