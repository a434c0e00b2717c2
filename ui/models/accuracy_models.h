#pragma once

#include "core/workflows/evaluation/evaluation.h"
#include "ui/models/table_model.h"

namespace ef::ui {

/// One row for each of Evaluation::methods, in that order.
class MethodAccuracyModel : public TableModel {
    Q_OBJECT

public:
    enum Column {
        NameColumn,
        NamedCorrectlyColumn,
        NamedWronglyColumn,
        UnknownColumn,
        Top1Column,
        IntervalColumn,
        Top5Column,
        DeduplicatedColumn,
        F1Column
    };

    explicit MethodAccuracyModel(QObject* parent = nullptr);

    void setEvaluation(const std::shared_ptr<const Evaluation>& evaluation);

protected:
    [[nodiscard]] int getRowCount() const override;
    [[nodiscard]] Cell getCell(int row, int column) const override;

private:
    std::shared_ptr<const Evaluation> m_evaluation;
};

/// One method's accuracy on each person who has probes.
class PersonAccuracyModel : public TableModel {
    Q_OBJECT

public:
    enum Column { NameColumn, AccuracyColumn, PrecisionColumn, F1Column, ProbeCountColumn };

    explicit PersonAccuracyModel(QObject* parent = nullptr);

    void setResult(const std::shared_ptr<const Evaluation>& evaluation, int methodIndex);

protected:
    [[nodiscard]] int getRowCount() const override;
    [[nodiscard]] Cell getCell(int row, int column) const override;

private:
    std::shared_ptr<const Evaluation> m_evaluation;
    int m_methodIndex = 0;
    std::vector<int> m_labels; ///< Of each row.
};

} // namespace ef::ui
