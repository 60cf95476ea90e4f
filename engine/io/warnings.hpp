#pragma once

#include <map>
#include <string>
#include <vector>

namespace cairn {

/// Gathers an importer's warnings into one line for each cause, so that a large file can't bury the rest.
class Warnings {
public:
    explicit Warnings(std::string file) : file_(std::move(file)) {}

    /// `subject` is such as `joint "elbow"`.
    void add(const std::string& subject, const std::string& cause);
    /// False if the next subject of this cause would only be counted, so that a slow name need not be found.
    [[nodiscard]] bool would_name(const std::string& cause) const;

    /// "file: subjects: cause", in the order in which the causes first came.
    [[nodiscard]] std::vector<std::string> lines() const;

private:
    struct Entry {
        std::string cause, subjects{}, last_subject{};
        std::size_t count = 0;
    };

    std::string file_;
    std::vector<Entry> entries_;
    std::map<std::string, std::size_t> by_cause_;
    std::size_t left_out_ = 0;
};

}  // namespace cairn
