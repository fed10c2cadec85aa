mirscope_library(report mirscope_analysis nlohmann_json::nlohmann_json
                 $<TARGET_NAME_IF_EXISTS:mirscope_graph>)
mirscope_build_as_one(mirscope_report)
