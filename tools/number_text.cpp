#include "number_text.hpp"

#include <algorithm>
#include <cairn/messages.hpp>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace cairn::tool {

std::string counted(int count, const std::string& singular, const std::string& plural) {
    if (count == 1) return "1 " + singular;
    return std::to_string(count) + ' ' + (plural.empty() ? singular + 's' : plural);
}

std::string with_decimals(double value, int decimals) {
    std::ostringstream text;
    text << std::fixed << std::setprecision(decimals) << value;
    return text.str();
}

std::string rounded(double value) {
    std::ostringstream text;
    text << std::setprecision(3) << value;
    return text.str();
}

std::string numbered(const std::string& kind, std::size_t index, const std::string& name) {
    return kind + ' ' + std::to_string(index) + (name.empty() ? "" : " (" + in_quotes(name) + ')');
}

void warn_of_blow_ups(std::size_t count, const std::function<std::string(std::size_t)>& describe) {
    constexpr std::size_t kMostNamed = 20;
    for (std::size_t i = 0; i < std::min(count, kMostNamed); ++i)
        std::cerr << "cairn: warning: " << describe(i) << '\n';
    if (count > kMostNamed)
        std::cerr << "cairn: warning: so did " << count - kMostNamed << " more; --json lists them all\n";
}

std::string memory_size(std::size_t bytes) {
    const double mebibytes = static_cast<double>(bytes) / (1 << 20);
    return mebibytes < 1024 ? with_decimals(mebibytes, 1) + " MiB" : with_decimals(mebibytes / 1024, 1) + " GiB";
}

std::string hash_text(std::uint64_t hash) {
    std::ostringstream text;
    text << std::hex << std::setfill('0') << std::setw(16) << hash;
    return text.str();
}

}  // namespace cairn::tool
