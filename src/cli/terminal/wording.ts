export * from '../../common/wording.js';
