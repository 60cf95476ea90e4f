#pragma once

#include <cairn/output_file.hpp>
#include <cstdint>
#include <fstream>
#include <span>
#include <vector>

namespace cairn::tool {

struct WorldResult {
    std::uint64_t world = 0;
    std::uint64_t hash = 0;
    bool failed = false;  ///< A body of it was frozen.
};

/// A batch's results as JSON Lines. The file is replaced only by a whole one. Until then, results are added to a
/// journal beside it, in the same form but in any order, where they outlast a kill.
class ResultsFile {
public:
    /// `job` stands for all that a world's result depends on, apart from its number.
    ResultsFile(OutputFile file, std::uint64_t job);

    [[nodiscard]] bool can_resume() const { return !journal_path_.empty(); }
    /// For a run that does not resume. Refuses a journal that it would lose, of this job or another.
    void start() const;
    /// What earlier runs of this job left in the file and the journal, which is then kept and added to. Refuses the
    /// results of another job, and a line that is damaged. A last line that was cut short is passed over.
    [[nodiscard]] std::vector<WorldResult> resume();

    void add_to_journal(std::span<const WorldResult> results);
    /// Writes the file, and removes the journal.
    void finish(std::span<const WorldResult> results);

private:
    void write(std::ostream& out, std::span<const WorldResult> results) const;

    OutputFile file_;
    std::filesystem::path journal_path_;  ///< Empty for a stream.
    std::uint64_t job_;
    std::uintmax_t journal_bytes_to_keep_ = 0;
    std::ofstream journal_;
};

}  // namespace cairn::tool
