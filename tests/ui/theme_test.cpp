#include "tests/support/test_registry.h"
#include "ui/theme.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QLineEdit>
#include <QTest>

using namespace ef::test;
using namespace ef::ui;

class ThemeTest : public QObject {
    Q_OBJECT

private slots:
    /// The file dialog completes paths in such a popup.
    void completionPopupHasOpaqueBackground()
    {
        for (const Theme theme : {Theme::Dark, Theme::Light}) {
            applyTheme(theme);
            QLineEdit pathEdit;
            QCompleter completer({"alpha", "beta"});
            pathEdit.setCompleter(&completer);
            pathEdit.show();
            completer.complete();
            const QImage popup = completer.popup()->grab().toImage();
            QCOMPARE(popup.pixelColor(popup.width() - 8, popup.height() / 2), getColours().card);
            QCOMPARE(completer.popup()->palette().text().color(), getColours().text);
        }
    }
};

const bool isThemeTestRegistered = registerTest<ThemeTest>();

#include "theme_test.moc"
