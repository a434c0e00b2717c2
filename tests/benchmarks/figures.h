#pragma once

#include <QElapsedTimer>
#include <QJsonDocument>
#include <QJsonObject>

#include <functional>
#include <iostream>
#include <map>

namespace ef::bench {

inline double measureSeconds(const std::function<void()>& work)
{
    QElapsedTimer clock;
    clock.start();
    work();
    return static_cast<double>(clock.nsecsElapsed()) / 1e9;
}

using Benchmark = std::function<QJsonObject(const QStringList& arguments)>;

/// Runs the benchmark that the first argument names, and prints its figures as one JSON object for run.py.
inline int runNamedBenchmark(const std::map<QString, Benchmark>& benchmarks, const QStringList& arguments)
{
    try {
        const QJsonObject figures = benchmarks.at(arguments.value(1))(arguments.mid(2));
        std::cout << QJsonDocument(figures).toJson(QJsonDocument::Compact).toStdString() << '\n';
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}

} // namespace ef::bench
