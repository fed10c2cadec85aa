mirscope_library(import mirscope_trace $<TARGET_NAME_IF_EXISTS:mirscope_driver>)
