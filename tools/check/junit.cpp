#include "check/junit.hpp"

#include <algorithm>

#include "number_text.hpp"
#include "utf8.hpp"

namespace cairn::tool {
namespace {

/// How many bytes the first character takes, or 0 if it is not UTF-8 for one that XML 1.0 allows.
std::size_t character_size(std::string_view text) {
    const auto [code, size] = first_character(text);
    if (!code || *code == 0xFFFE || *code == 0xFFFF) return 0;
    return *code >= ' ' || *code == '\t' || *code == '\n' || *code == '\r' ? size : 0;
}

/// Escapes text for an XML attribute or element. Each byte that XML can't hold becomes U+FFFD.
std::string escaped(std::string_view text) {
    std::string xml;
    while (!text.empty()) {
        const std::size_t size = character_size(text);
        if (size == 0) {
            xml += "&#xFFFD;";
        } else if (std::string_view("<>&\"\t\n\r").find(text[0]) != std::string_view::npos) {
            xml += "&#" + std::to_string(text[0]) + ';';
        } else {
            xml += text.substr(0, size);
        }
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return xml;
}

void write_case(std::ostream& out, const std::string& suite, const CheckResult& result) {
    out << R"(    <testcase classname=")" << escaped(suite) << R"(" name=")" << escaped(result.scene) << R"(" time=")"
        << with_decimals(result.seconds, 3) << '"';
    if (result.status == Status::Done) {
        out << "/>\n";
        return;
    }
    const char* tag = result.status == Status::Differs ? "failure" : "error";
    out << ">\n      <" << tag << R"( message=")" << escaped(result.lines.front()) << R"(">)";
    for (const std::string& line : result.lines) out << escaped(line) << '\n';
    out << "</" << tag << ">\n    </testcase>\n";
}

}  // namespace

void write_junit(std::ostream& out, const std::string& suite, std::span<const CheckResult> results) {
    const auto count = [&](Status status) { return std::ranges::count(results, status, &CheckResult::status); };
    double seconds = 0;
    for (const CheckResult& result : results) seconds += result.seconds;
    out << R"(<?xml version="1.0" encoding="UTF-8"?>)"
        << "\n<testsuites>\n"
        << R"(  <testsuite name=")" << escaped(suite) << R"(" tests=")" << results.size() << R"(" failures=")"
        << count(Status::Differs) << R"(" errors=")" << count(Status::BadInput) + count(Status::DeviceFailed)
        << R"(" time=")" << with_decimals(seconds, 3) << "\">\n";
    for (const CheckResult& result : results) write_case(out, suite, result);
    out << "  </testsuite>\n</testsuites>\n";
}

}  // namespace cairn::tool
