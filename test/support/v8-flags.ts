/** The processes that tests start end too soon to repay what V8 would spend on optimising their code. */
export const LESS_OPTIMISING = ['--no-turbo-inlining', '--interrupt-budget=1000000'];
