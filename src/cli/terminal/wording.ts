export * from '../../common/text/wording.js';
