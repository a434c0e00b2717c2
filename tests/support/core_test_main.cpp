#include "tests/support/test_registry.h"

#include <QCoreApplication>

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    return ef::test::runRegisteredTest(QCoreApplication::arguments());
}
