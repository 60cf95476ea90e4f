#pragma once

#include <optional>
#include <string>

namespace cairn::tool {

/// The processes that share a batch. Rank 0 is the lead, which alone reads and writes the results. This base class is a
/// team of one, which has nobody to send to or to hear from.
class Team {
public:
    virtual ~Team() = default;

    [[nodiscard]] virtual int rank() const { return 0; }
    [[nodiscard]] virtual int size() const { return 1; }

    /// Every rank calls it, and ends with the lead's bytes.
    virtual void broadcast(std::string& /*bytes*/) const {}
    /// One rank's messages arrive in the order that they were sent.
    virtual void send_to_lead(const std::string& /*bytes*/) const {}
    /// For the lead: a message from any rank, if one is waiting.
    [[nodiscard]] virtual std::optional<std::string> receive() const { return std::nullopt; }
};

}  // namespace cairn::tool
