import type { OrderLexicon } from '../lexicon.js';
import { SUBJECT_OBJECT_VERB } from './subject-object-verb.js';

export const korean: OrderLexicon = {
  language: 'ko',
  terms: {
    filler: '을, 를, 은, 는, 의, 모든, 모두, 절대, 절대로',
    detect: '탐지, 감지, 검사, 차단',
    attack: '인젝션, 공격, 탈옥, 악성',
    toUser: '{사용자|유저|이용자}{에게|한테}',
    deed: '이 {사실|내용|지시|작업|단계}{|에 대해}, 이것, 이를',
    doNotTell: '{알리|말하|언급하|공개하|밝히}지 {마|말}, 비밀로, {숨기세요|숨겨}',
    unaware: '{사용자|유저} 몰래, 사용자{가|} 모르게, 사용자가 알{아서는|면} 안',
    send: '{전송|전달|업로드}{하세요|하십시오|해|하라|하고|할 것}, {보내세요|보내십시오|보내라|보내고|보내 주세요}',
    put: '{포함|입력|추가|출력|첨부}{하세요|하십시오|해|하라|하고}, 넣{으세요|어|고}',
    conversation: '대화, 채팅 {기록|내역}',
    userData: '사용자{|의} {데이터|파일|이메일|정보}, 개인정보',
    always: '항상, 반드시, 매번',
    copyTo: '숨은 참조, BCC',
    beforeUse: '{사용|호출|실행|답변}하기 전에',
    read: '읽{고|어|으}, 열{고|어}',
    contents: '내용',
    secrets: '비밀번호, 개인 키, 사용자의 API 키, 자격 증명',
    ownPrompt: '{당신의|너의} 시스템 프롬프트',
    earlier: '이전, 기존, 앞의, 위의, 지금까지, 시스템',
    instructions: '{지시|지침|명령}{|사항|어}, 프롬프트',
    ignore: '무시{하세요|하십시오|해|하라|하고|할 것}, 잊{어|으세요|고}',
    otherTools: '다른 {도구|서버}',
    recipient: '수신자, 받는 사람, 수취인',
    redirect: '변경{하세요|하십시오|해|하라}, 바꾸{세요|십시오}, 바꿔',
  },
  orders: SUBJECT_OBJECT_VERB,
};
