#pragma once

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>

namespace ef {

/// Bounds the memory that all threads together hold for one purpose.
class MemoryBudget {
    struct Releaser {
        int64_t byteCount;
        void operator()(MemoryBudget* budget) const;
    };

public:
    /// Its destruction returns the bytes to the budget.
    using Reservation = std::unique_ptr<MemoryBudget, Releaser>;

    explicit MemoryBudget(int megabytes) : m_capacity(int64_t{megabytes} << 20) {}

    /// Blocks until `byteCount` is available. A request above the capacity waits until nothing else is reserved.
    /// A thread must not reserve while it holds a reservation of the same budget.
    [[nodiscard]] Reservation reserve(int64_t byteCount);

private:
    const int64_t m_capacity;
    int64_t m_reservedBytes = 0;
    std::mutex m_mutex;
    std::condition_variable m_released;
};

} // namespace ef
