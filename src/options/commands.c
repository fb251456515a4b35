#include "options/table.h"

const cm_command_entry cm_commands[CM_COMMAND_COUNT] = {
    [CM_MINE] = {"mine",
                 "LOG... -o DIR",
                 "Mine a log into tables, models and a report",
                 "Orders the events of each case, and counts activities, steps with their waiting times, "
                 "handovers and variants. Writes tables, graphs and report.html into DIR. A LOG is CSV, XES "
                 "or JSON Lines (also .gz or .zst), Parquet, a workbook, a casemill .h5 store, a folder or a "
                 "zip of these, or - for standard input.",
                 {{"A log with usual headers", "casemill mine orders.csv -o results"},
                  {"On two cores, naming the columns",
                   "mpirun -np 2 casemill mine orders.csv --case 'Case ID' --resource Region -o by-region"},
                  {"Only the slow, shipped orders",
                   "casemill mine orders.csv --with 'Ship goods' --min-duration 5d -o slow"},
                  {"With a process model", "casemill mine orders.csv --miner inductive -o model"}}},
    [CM_INSPECT] = {"inspect",
                    "LOG...",
                    "Show how a log will be read",
                    "Looks at a sample, so it is quick at any size. Shows the columns, the first rows, every "
                    "guess, the estimated events and memory, and the mine command to run.",
                    {{"Before a long run", "casemill inspect orders.csv"},
                     {"For a script", "casemill inspect orders.csv --json"}}},
    [CM_CONVERT] =
        {"convert",
         "LOG... -o FILE",
         "Write a log, joined and filtered, in another format",
         "The name of FILE chooses the format: .parquet, .h5, .csv or .xes, the last two also with .gz or "
         ".zst. The result mines with no reading options.",
         {{"Parse once, mine many times", "casemill convert orders.csv -o orders.h5"},
          {"One region, for another tool",
           "casemill convert orders.csv --case-where Region=South -o south.xes.gz"}}},
    [CM_CHECK] = {"check",
                  "LOG... --model FILE -o DIR",
                  "Check a log against a process model",
                  "Aligns each variant with a BPMN, PNML or PTML model, and writes fitness, precision, the "
                  "deviations and report.html into DIR.",
                  {{"Where do cases leave the model?",
                    "casemill check orders.csv --model model/models/inductive.pnml -o conformance"},
                   {"Which cases, and in which regions?",
                    "casemill check orders.csv --model model/models/inductive.bpmn --case-table --by Region "
                    "-o deviants"}}},
    [CM_DIFF] = {"diff",
                 "OLD NEW -o DIR",
                 "Compare two snapshots of a log",
                 "Writes the events that were added and removed, and how the steps and their waiting times "
                 "changed, into DIR.",
                 {{"What does the second log lack?", "casemill diff orders.csv south.xes.gz -o changes"}}},
    [CM_EXPLORE] =
        {"explore",
         "LOG...",
         "Click through a log in the browser",
         "Reads the log once, prints an address, and answers the page's questions until Ctrl-C. "
         "Only who has that address can ask. On another machine, it tells how to connect with ssh.",
         {{"Filter, drill down and open cases", "casemill explore orders.csv"},
          {"With conformance for each selection",
           "casemill explore orders.csv --model model/models/inductive.pnml"}}},
    [CM_GENERATE] = {"generate",
                     "--events N | --size SIZE -o FILE",
                     "Make a log of a chosen size",
                     "Writes a synthetic log, or with --from one that repeats the cases of a real log. The "
                     "same options give the same bytes at any number of ranks.",
                     {{"A synthetic log", "casemill generate --events 100k --shape erp -o erp.csv"},
                      {"A real log, inflated", "casemill generate --from orders.csv --size 10M -o big.csv"}}},
};
