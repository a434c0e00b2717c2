#pragma once

#include <QObject>

#include <functional>
#include <memory>
#include <source_location>

// One program holds many test classes, which saves most of their compile and link time.
namespace ef::test {

bool registerTestFactory(const char* sourcePath, const std::function<std::unique_ptr<QObject>()>& create);

/// Makes a test class available under the name of the file that defines it, such as "cli_test".
template <typename TestClass>
bool registerTest(std::source_location location = std::source_location::current())
{
    return registerTestFactory(location.file_name(), [] { return std::make_unique<TestClass>(); });
}

/// Runs the class that the first argument names; the other arguments are Qt Test's. Returns the exit status.
int runRegisteredTest(QStringList arguments);

} // namespace ef::test
