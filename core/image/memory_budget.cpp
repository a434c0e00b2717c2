#include "core/image/memory_budget.h"

namespace ef {

MemoryBudget::Reservation MemoryBudget::reserve(int64_t byteCount)
{
    std::unique_lock lock(m_mutex);
    m_released.wait(lock, [&] { return m_reservedBytes == 0 || m_reservedBytes + byteCount <= m_capacity; });
    m_reservedBytes += byteCount;
    return {this, Releaser{byteCount}};
}

void MemoryBudget::Releaser::operator()(MemoryBudget* budget) const
{
    const std::scoped_lock lock(budget->m_mutex);
    budget->m_reservedBytes -= byteCount;
    budget->m_released.notify_all();
}

} // namespace ef
