#include "ui/method_names.h"

#include <QObject>
#include <QStringList>

namespace ef::ui {

QString formatMethodNames(const std::function<bool(Method)>& predicate)
{
    QStringList names;
    for (const Method method : getMethods()) {
        if (predicate(method))
            names << method->name;
    }
    if (names.size() < 2)
        return names.value(0);
    const QString lastName = names.takeLast();
    return QObject::tr("%1 and %2").arg(names.join(", "), lastName);
}

QString formatShortAnswer(const Identification& result)
{
    if (result.verdict == Verdict::Known || result.candidates.empty())
        return result.getDisplayLabel();
    const QString& nearest = result.candidates.front().name;
    if (result.isProbable)
        return QObject::tr("probably %1").arg(nearest);
    return (result.verdict == Verdict::Unknown ? QObject::tr("unknown (nearest: %1)")
                                               : QObject::tr("not a face (nearest: %1)"))
        .arg(nearest);
}

} // namespace ef::ui
