#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/linalg/linear_algebra.h"
#include "core/recognition/methods/eigenface_recogniser.h"
#include "core/subspace/subspace_operations.h"

#include <QDataStream>

#include <libsvm/svm.h>

#include <mutex>

namespace ef {
namespace {

Matrix computeRbfKernel(const MatrixView& a, const MatrixView& b)
{
    Matrix kernel = -computeSquaredDistances(a, b);
    // OpenCV picks the widest vector instructions at run time.
    const cv::Mat view(getRowCount(kernel), getColumnCount(kernel), CV_32F, kernel.data());
    cv::exp(view, view);
    return kernel;
}

/// libsvm's form of a precomputed kernel: each row starts with its own number, counted from 1.
std::vector<svm_node*> createKernelNodes(const Matrix& first, const Matrix& cross, const Matrix& second)
{
    const int split = getRowCount(first);
    const int count = split + getRowCount(second);
    thread_local std::vector<svm_node> nodes;
    nodes.resize(std::max(nodes.size(), static_cast<size_t>(count) * (count + 1)));
    const Matrix transposed = cross.transpose();
    std::vector<svm_node*> rows(count);
    for (int row = 0; row < count; ++row) {
        svm_node* node = rows[row] = &nodes[static_cast<size_t>(row) * (count + 1)];
        (node++)->value = row + 1;
        for (const float value : row < split ? first.row(row) : transposed.row(row - split))
            (node++)->value = value;
        for (const float value : row < split ? cross.row(row) : second.row(row - split))
            (node++)->value = value;
    }
    return rows;
}

/// One RBF support vector machine for each pair of people. A score is the fraction of its pairs that a person wins.
/// The normalised score is their smallest decision value against anyone else.
class SvmRecogniser : public EigenfaceRecogniser {
public:
    static constexpr int minPersonCount = 2;

    SvmRecogniser(const FitContext& context, const TaskContext& task);
    SvmRecogniser(const FitContext& context, QDataStream& stored);

    void write(QDataStream& stream) const override;

private:
    explicit SvmRecogniser(const FitContext& context);
    [[nodiscard]] ProbeScores scoreWeights(const Matrix& weights, const TaskContext& task) const override;
    [[nodiscard]] int getPersonCount() const { return getElementCount(m_starts) - 1; }
    [[nodiscard]] MatrixView getPersonPoints(int person) const;
    [[nodiscard]] Matrix scaleWeights(const MatrixView& weights) const;
    void fitPair(int first, int second, const std::vector<Matrix>& withinClassKernels);

    RowVector m_scales;        ///< Whitening and the kernel's width in one factor for each weight.
    Matrix m_points;           ///< The gallery's weights, scaled and sorted by person.
    std::vector<int> m_starts; ///< Each person's first row in m_points, and the end.
    Matrix m_dualCoefficients; ///< points x people: a point's coefficient in the machine against that person.
    Matrix m_biases;           ///< people x people, antisymmetric.
};

SvmRecogniser::SvmRecogniser(const FitContext& context) : EigenfaceRecogniser(context), m_starts{0}
{
    const Gallery& gallery = context.gallery;
    const RowVector variances = m_settings.selectComponents(m_space->variances);
    m_scales = m_settings.whiten ? computeWhiteningScales(variances, gallery.getFaceCount())
                                 : RowVector::Ones(variances.size());
    m_scales /= std::sqrt(std::max(1e-9F, variances.dot(m_scales.cwiseAbs2())));

    std::vector<int> order;
    for (const std::vector<int>& rows : gallery.groupIndicesByPerson()) {
        order.insert(order.end(), rows.begin(), rows.end());
        m_starts.push_back(getElementCount(order));
    }
    m_points = gatherRows(scaleWeights(m_space->weights), order);
}

SvmRecogniser::SvmRecogniser(const FitContext& context, const TaskContext& task) : SvmRecogniser(context)
{
    static std::once_flag loggingDisabled;
    std::call_once(loggingDisabled, [] { svm_set_print_string_function([](const char*) {}); });
    m_dualCoefficients = Matrix::Zero(m_points.rows(), getPersonCount());
    m_biases = Matrix::Zero(getPersonCount(), getPersonCount());
    std::vector<Matrix> withinClassKernels(getPersonCount());
    parallelFor(
        getPersonCount(),
        [&](int person) {
            withinClassKernels[person] = computeRbfKernel(getPersonPoints(person), getPersonPoints(person));
        },
        task);
    std::vector<std::pair<int, int>> pairs;
    for (int first = 0; first < getPersonCount(); ++first) {
        for (int second = first + 1; second < getPersonCount(); ++second)
            pairs.emplace_back(first, second);
    }
    parallelFor(
        getElementCount(pairs), [&](int pair) { fitPair(pairs[pair].first, pairs[pair].second, withinClassKernels); },
        task, QObject::tr("Fitting the support vector machine"));
}

SvmRecogniser::SvmRecogniser(const FitContext& context, QDataStream& stored) : SvmRecogniser(context)
{
    m_dualCoefficients = readMatrix(stored, getRowCount(m_points), getPersonCount());
    m_biases = readMatrix(stored, getPersonCount(), getPersonCount());
}

void SvmRecogniser::write(QDataStream& stream) const
{
    EigenfaceRecogniser::write(stream);
    writeMatrix(stream, m_dualCoefficients);
    writeMatrix(stream, m_biases);
}

MatrixView SvmRecogniser::getPersonPoints(int person) const
{
    return m_points.middleRows(m_starts[person], m_starts[person + 1] - m_starts[person]);
}

Matrix SvmRecogniser::scaleWeights(const MatrixView& weights) const
{
    return m_settings.selectComponents(weights).array().rowwise() * m_scales.array();
}

void SvmRecogniser::fitPair(int first, int second, const std::vector<Matrix>& withinClassKernels)
{
    const int split = getRowCount(withinClassKernels[first]);
    std::vector<svm_node*> rows =
        createKernelNodes(withinClassKernels[first], computeRbfKernel(getPersonPoints(first), getPersonPoints(second)),
                          withinClassKernels[second]);
    std::vector<double> targets(rows.size(), -1);
    std::fill_n(targets.begin(), split, 1);

    // Class weights balance people with different photo counts.
    const double meanClassSize = static_cast<double>(m_points.rows()) / getPersonCount();
    std::array labels{1, -1};
    std::array classWeights{meanClassSize / split, meanClassSize / (getElementCount(rows) - split)};
    svm_parameter parameters{};
    parameters.svm_type = C_SVC;
    parameters.kernel_type = PRECOMPUTED;
    parameters.cache_size = 100;
    parameters.eps = 0.05;
    parameters.C = 10;
    parameters.nr_weight = 2;
    parameters.weight_label = labels.data();
    parameters.weight = classWeights.data();
    const svm_problem problem{getElementCount(rows), targets.data(), rows.data()};
    svm_model* model = svm_train(&problem, &parameters);
    for (int supportVector = 0; supportVector < model->l; ++supportVector) {
        const int row = model->sv_indices[supportVector] - 1;
        const auto contribution = static_cast<float>(std::abs(model->sv_coef[0][supportVector]));
        (row < split ? m_dualCoefficients(m_starts[first] + row, second)
                     : m_dualCoefficients(m_starts[second] + row - split, first)) = contribution;
    }
    m_biases(second, first) = static_cast<float>(model->rho[0]);
    m_biases(first, second) = -m_biases(second, first);
    svm_free_and_destroy_model(&model);
}

ProbeScores SvmRecogniser::scoreWeights(const Matrix& weights, const TaskContext& task) const
{
    const Matrix probes = scaleWeights(weights);
    ProbeScores result{Matrix(probes.rows(), getPersonCount()), Matrix(probes.rows(), getPersonCount()), {}};
    const auto scoreBlock = [&](int first, int size) {
        std::vector<Matrix> contributions(getPersonCount());
        for (int person = 0; person < getPersonCount(); ++person) {
            const MatrixView points = getPersonPoints(person);
            contributions[person] = multiplyMatrices(computeRbfKernel(probes.middleRows(first, size), points),
                                                     m_dualCoefficients.middleRows(m_starts[person], points.rows()));
        }
        for (int probe = 0; probe < size; ++probe) {
            Matrix contribution(getPersonCount(), getPersonCount());
            for (int person = 0; person < getPersonCount(); ++person)
                contribution.row(person) = contributions[person].row(probe);
            Matrix decisions = contribution - contribution.transpose() + m_biases;
            const auto wins = (decisions.array() > 0).cast<float>().rowwise().sum();
            // Ties go to the wider mean margin, which is worth less than one win.
            const auto margin = (decisions.rowwise().mean().array().tanh() + 1) / 2;
            result.scores.row(first + probe) = ((wins + margin) / static_cast<float>(getPersonCount())).transpose();
            // A person has no machine against themselves.
            decisions.diagonal().setConstant(decisions.maxCoeff());
            result.normalisedScores.row(first + probe) = decisions.rowwise().minCoeff().transpose();
        }
    };
    parallelBlocks(getRowCount(probes), getPersonCount() > 300 ? 8 : 96, scoreBlock, task);
    return result;
}

} // namespace

Method describeSvmMethod()
{
    static const MethodDescriptor descriptor{
        .name = "svm",
        .year = 1998,
        .description = QObject::tr("A support vector machine on whitened eigenface weights."),
        .input = MethodInput::LeadingWeights,
        .usesWhitening = true,
        // Fitting time grows with the square of each.
        .limits = {.maxFaceCount = 40'000, .maxPersonCount = 1000, .maxFacesPerPerson = 2000},
        .fit = EigenfaceRecogniser::fit<SvmRecogniser>,
        .read = EigenfaceRecogniser::read<SvmRecogniser>,
        .writeCacheKey = EigenfaceRecogniser::writeCacheKey,
    };
    return &descriptor;
}

} // namespace ef
