//! A Xiangqi engine that speaks UCI and UCCI.
